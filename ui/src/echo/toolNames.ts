// What Echo is doing when it calls each tool.
import { type Both, either, spaced } from "../words/words";

const TOOLS: Record<string, Both> = {
  add_nodes: ["Add nodes", "Añadir nodos"],
  add_watch: ["Add a watch", "Añadir una vigilancia"],
  browser_close: ["Close a login window", "Cerrar una ventana de sesión"],
  browser_login: ["Open a login window", "Abrir una ventana de sesión"],
  browser_session_status: ["Check the logins", "Comprobar las sesiones"],
  cancel_run: ["Stop a run", "Detener una ejecución"],
  choose_value: ["Choose a value", "Elegir un valor"],
  compare: ["Compare", "Comparar"],
  decide_candidates: ["Decide on candidates", "Decidir sobre candidatos"],
  find_nodes: ["Search the project", "Buscar en el proyecto"],
  find_owners: ["Find the owners", "Buscar los propietarios"],
  find_shared: ["Find what is shared", "Buscar lo que comparten"],
  get_node: ["Read a node", "Leer un nodo"],
  get_run: ["Check a run", "Consultar una ejecución"],
  ingest_files: ["Read documents", "Leer documentos"],
  list_alerts: ["List the alerts", "Listar las alertas"],
  list_candidates: ["List the candidates", "Listar los candidatos"],
  list_enrichers: ["List the enrichers", "Listar los enriquecedores"],
  list_types: ["List the types", "Listar los tipos"],
  list_watches: ["List the watches", "Listar las vigilancias"],
  neighbours: ["Follow links", "Seguir vínculos"],
  read_capture: ["Read a capture", "Leer una captura"],
  read_page: ["Read a page of a document", "Leer una página de un documento"],
  remove_watch: ["Remove a watch", "Quitar una vigilancia"],
  resume_run: ["Resume a run", "Reanudar una ejecución"],
  run_enricher: ["Run an enricher", "Ejecutar un enriquecedor"],
  run_watch: ["Run a watch", "Ejecutar una vigilancia"],
  save_type: ["Save a type", "Guardar un tipo"],
  screen_nodes: ["Screen against watchlists", "Cotejar con las listas"],
  try_selectors: ["Try selectors", "Probar selectores"],
  undo_run: ["Undo a run", "Deshacer una ejecución"],
  update_starter_types: ["Update starter types", "Actualizar los tipos iniciales"],
  view_screenshot: ["Look at a screenshot", "Mirar un pantallazo"],
};

/** A model can ask for a tool that does not exist. */
export const toolName = (name: string) => (Object.hasOwn(TOOLS, name) && either(TOOLS[name])) || spaced(name);
