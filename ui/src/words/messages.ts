// The server speaks English, to a terminal. Its commonest sentences are said again here for the explorer's reader.
import type { Run } from "../api/types";
import { enricherName, paramName, playbookName } from "./enrichers";
import { either, t } from "./words";

/** `{name}` stands for any text. With no `english`, the server's own words serve. */
type Rewording = [said: string, spanish: string, english?: string];

const LONGEST_REWORDED = 600;

const SENTENCES: Rewording[] = [
  // Edits
  ["{old} is now {id}.", "{old} es ahora {id}."],
  ["It keeps what was found about {name}.", "Conserva lo que se encontró sobre {name}."],
  ["{id} is already {name}.", "{id} ya es {name}."],
  ["A node has only one {name}.", "Un nodo solo tiene un valor de {name}."],
  ["Put other names in a field such as aliases.", "Pon los demás nombres en un campo como aliases."],
  ["Rename the node, or add another.", "Cambia el nombre del nodo o añade otro."],
  [
    "There are more ties than these {n}, all as common or more so: {total} in all.",
    "Hay más lazos que estos {n}, igual de comunes o más. Total: {total}.",
  ],
  // Searches
  ["{engine} answered with no results for {query}.", "{engine} no tiene resultados para {query}."],
  ["{engine} answered with {n} result{s} for {query}.", "Resultados de {engine} para {query}: {n}."],
  ["{engine} asks for a person.", "{engine} pide comprobar que eres una persona."],
  [
    "Answer it in the window that is opening, or close that window to skip it.",
    "Responde en la ventana que se abre, o ciérrala para omitirlo.",
  ],
  [
    "The run waits up to {n} s for you, and then goes on in that window.",
    "La ejecución te espera hasta {n} s y luego sigue en esa ventana.",
  ],
  [
    "Nobody answered in the window, so the run goes on without it.",
    "Nadie respondió en la ventana; la ejecución sigue sin ella.",
  ],
  [
    "The window could not be opened, so the run goes on without it.",
    "No se pudo abrir la ventana; la ejecución sigue sin ella.",
  ],
  [
    "{engine}'s results seem unrelated to the query, {why}",
    "Los resultados de {engine} no parecen guardar relación con la búsqueda.",
  ],
  ["Check them, or try another engine.", "Revísalos o prueba otro buscador."],
  [
    "{engine} cannot be told {what}, so its own settings applied.",
    "{engine} no admite ese idioma o esa región, y usó sus propios ajustes.",
  ],

  // Tasks
  [
    "Captured, but {type} has no selectors and there is no structured data.",
    "Capturada, sin campos que leer todavía.",
    "Captured, with no fields to read yet.",
  ],
  ["To read fields, declare a type {how}", "Elígelos con «Señalar campos».", "Choose them with “Point at fields”."],
  ["Read the page's structured data, with {n} linked {nodes}.", "Se leyeron sus datos. Nodos vinculados: {n}."],
  ["Read {n} of {all} field{s} from {pages} pages{lists}.", "Campos leídos: {n} de {all}, en {pages} páginas."],
  ["Read {n} of {all} field{lists}.", "Campos leídos: {n} de {all}."],
  [
    "Reused {which}, {age} old; `-p refresh=true` fetches again.",
    "Se usó una captura anterior.",
    "Reused {which}, {age} old.",
  ],
  ["No selector of {type} matched.", "No apareció ningún campo de {type}.", "No field of {type} was found."],
  ["Field {name} matched nothing: {how}", "El campo {name} no apareció.", "The field {name} was not found."],
  ["The page is kept, and earlier values stand.", "La página se guarda y los valores anteriores se mantienen."],
  ["`gx types try{what}", "", ""],
  ["A newer version of the starter {name} exists.", "Hay una versión más reciente de la plantilla {name}."],
  ["`gx types update{what}", "", ""],
  [
    "{url} shows a checkpoint that asks the account's owner to confirm who they are.",
    "{url} pide al titular de la cuenta que confirme su identidad.",
  ],
  ["{url} leads to the login page {page}.", "{url} lleva a la página de acceso {page}."],
  ["{url} shows a login form in place of its content.", "{url} muestra un formulario de acceso y no su contenido."],
  ["{url} asks for a login in place of showing its content.", "{url} pide iniciar sesión y no muestra su contenido."],
  ["{url} is an empty shell that JavaScript has to fill.", "{url} llega vacía y se llena con JavaScript."],
  ["{url} answered 404 Not Found.", "{url} no existe (404)."],
  ["{url} answered with {what}.", "{url} respondió con una barrera: {what}."],
  ["{url} answered {status}.", "{url} respondió {status}."],
  ["It was tried {n} times.", "Se intentó {n} veces."],
  [
    "The fault is the site's: run `gx resume` later.",
    "El fallo es del sitio: reintenta más tarde.",
    "The fault is the site's: retry later.",
  ],
  ["Check the address; `gx resume` tries it again.", "Comprueba la dirección.", "Check the address."],
  ["Check the address, then run `gx resume`.", "Comprueba la dirección.", "Check the address."],
  ["The name {host} was not found.", "No se encontró el nombre {host}."],
  [
    "Check its spelling and the connection {how}",
    "Comprueba cómo está escrito y la conexión.",
    "Check its spelling and the connection.",
  ],
  [
    "{host} is on this machine or a private network, and you did not give it to this project.",
    "{host} está en este equipo o en una red privada, y no lo has dado tú a este proyecto.",
  ],
  [
    "To allow it, set GX_ALLOW_HOSTS={host} and run `gx resume`.",
    "Para permitirlo, pega aquí una dirección de {host} y reintenta.",
    "To allow it, paste an address of {host} here, and retry.",
  ],
  [
    "{host} was read anonymously, though the profile {name} has a login for it.",
    "{host} se leyó sin sesión, aunque el perfil {name} tiene una.",
  ],
  [
    "To use it, {how}",
    "Para usarla, captura con navegador y con ese perfil.",
    "To use it, capture in a browser with that profile.",
  ],
  ["Stopped before it ended.", "Se detuvo antes de terminar."],
  ["`gx resume r{run}` does it again.", "", ""],
  ["The page has more to load further down.", "La página carga más contenido más abajo."],
  [
    "To read it, add `-p scroll=true`.",
    "Para leerlo, captúrala con «Desplazarse hasta el final».",
    "To read it, capture it with “Scroll to the end”.",
  ],
  ["It has no links.", "No tiene enlaces."],
  ["The text mentions nothing of the kinds that were looked for.", "El texto no menciona nada de lo que se buscó."],
  ["It carries no known analytics or advertising id.", "No lleva ningún id conocido de analítica o publicidad."],

  // Playbooks
  ["A domain.", "Un dominio."],
  [
    "Its records, registration, certificates, subdomains and archived copies.",
    "Su DNS, su registro, sus certificados, sus subdominios y sus copias archivadas.",
  ],
  ["A person or a company by name.", "Una persona o una empresa, por su nombre."],
  [
    "Searches, reads the first results, and lists who and what they mention.",
    "Busca, lee los primeros resultados y enumera a quién y qué mencionan.",
  ],
  ["The ties between a set of sites.", "Los lazos entre varios sitios."],
  [
    "Collects their ids, contacts and hosts; `gx shared` {rest}",
    "Reúne sus ids, contactos y servidores. Después, selecciónalos y elige «Qué tienen en común».",
    "Collects their ids, contacts and hosts. Afterwards, select them and choose “What they share”.",
  ],

  // Editing and pointing
  ["{id} has the same name.", "{id} tiene el mismo nombre."],
  [
    "If they are one, join them with `gx merge`.",
    "Si son lo mismo, selecciona ambos y fusiónalos.",
    "If they are one, select both and merge them.",
  ],
  ["Use `gx link` instead.", "Traza un vínculo en su lugar.", "Draw a link instead."],
  [
    "The project holds no path of up to {n} links between {ends}.",
    "El proyecto no tiene ningún camino de hasta {n} vínculos entre ellos.",
  ],
  ["Name the project with up to 80 {what}", "Usa hasta 80 letras, cifras, espacios, puntos y guiones."],
  ["same name", "mismo nombre"],
  ["names differ by one letter", "los nombres difieren en una letra"],
  ["same surname and first initial", "mismo apellido e inicial"],
  ["same page, apart from {what}", "misma página, salvo por el esquema, www, la barra final o una redirección"],
  ["both are linked with {name}", "ambos están vinculados con {name}"],
  ["These two are not rows of one list.", "Estos dos no son filas de una misma lista."],
  ["Point at the same part of two different rows.", "Señala la misma parte en dos filas distintas."],
  ["These are two cells of one row.", "Son dos celdas de una misma fila."],
  ["Point at the same column in two different rows.", "Señala la misma columna en dos filas distintas."],
  ["That is outside the list.", "Eso está fuera de la lista."],
  ["Point at something inside one of its rows.", "Señala algo dentro de una de sus filas."],

  // Files
  ["The file is not UTF-8, and was read as {how}.", "El archivo no es UTF-8 y se leyó como {how}."],
  [
    "If that looks wrong, undo the import and add --encoding.",
    "Si se ve mal, indica la codificación en «Más opciones».",
    "If that looks wrong, name the encoding under “More options”.",
  ],
  [
    "The header is on line {n}, and what is above it was passed over.",
    "Los encabezados están en la línea {n}, y lo anterior se omitió.",
  ],
  ["The extension of {name} names no format that fits.", "No se puede importar {name}.", "{name} cannot be imported."],
  ["Add --format with one of {formats}.", "Los formatos son: {formats}.", "The formats are: {formats}."],
  ["No column of {name} was recognised as holding nodes.", "No se reconoció ninguna columna de nodos en {name}."],
  [
    "The column {name} was kept as typed, since {value} can be read in two ways.",
    "La columna {name} se dejó como está, porque {value} se puede leer de dos formas.",
  ],
  ["Choose with --map {how}", "Elige cómo en «Leer como».", "Choose which under “Read as”."],
  [
    "Join any with `gx merge`, or undo this and add --merge-names.",
    "En «Más opciones» puedes hacer de cada nombre un solo nodo.",
    "Under “More options” you can make each name one node.",
  ],
  [
    "This draws on {n} page{were} captured while logged in, which can show whose account it was.",
    "Incluye páginas capturadas con sesión ({n}), que pueden mostrar de quién era la cuenta.",
  ],
  [
    "--redact masks {how}",
    "Para evitarlo, descárgalo con «Ocultar lo que delata mis cuentas».",
    "To prevent that, download it with “Mask what shows my accounts”.",
  ],
  ["Only the profile's secrets were masked.", "Solo se ocultaron los secretos del perfil."],
  [
    "Pages captured while logged in can still show whose account it was: {how}",
    "Las páginas capturadas con sesión aún pueden mostrar de quién era la cuenta: añade tu nombre en «Ocultar también estas palabras».",
    "Pages captured while logged in can still show whose account it was: add your name under “Also mask these words”.",
  ],
  [
    "`gx verify` lists all such files.",
    "«Verificar la evidencia», en el menú del proyecto, los enumera todos.",
    "“Verify the evidence”, in the project's menu, lists all such files.",
  ],

  // Profiles
  ["Log in in the window, then close it.", "Inicia sesión en la ventana y ciérrala."],
  ["The login is kept in {file}.", "La sesión se guarda en {file}."],
  [
    "That file is as good as a password: do not share it.",
    "Ese archivo vale tanto como una contraseña: no lo compartas.",
  ],
  [
    "{site}: {url} was read with no login wall ({day}T{time}).",
    "{url} se leyó sin muro de acceso el {day}.",
    "{url} was read with no login wall on {day}.",
  ],
  ["It holds nothing.", "No guarda nada."],
  ["It holds only what browsing collected, and no login.", "Solo guarda lo recogido al navegar, y ninguna sesión."],
  ["All its cookies have expired.", "Todas sus cookies han caducado."],
  [
    "{site}: Its cookies have expired, or the site removed them.",
    "{site}: sus cookies caducaron o el sitio las quitó.",
  ],
  ["{site}: Logged in at {day}T{time}.", "{site}: sesión iniciada el {day}.", "{site}: logged in on {day}."],
  ["{site}: No visit has tried it yet.", "{site}: ninguna visita la ha probado aún."],
  ["`gx profile status {name} --check` does.", "", ""],
  ["session {name} saved, {n} cookie{s}", "Se guardó el perfil {name}.", "The profile {name} is saved."],
  [
    "The site left nothing to keep, so there is no login",
    "El sitio no dejó nada que guardar, así que no hay sesión.",
    "The site left nothing to keep, so there is no login.",
  ],
  [
    "The last page still asked for a password: {how}",
    "La última página aún pedía una contraseña, así que puede que no haya sesión.",
    "The last page still asked for a password, so there may be no login.",
  ],
  ["Echo has no model.", "Echo no tiene ningún modelo."],
];

const TITLES: Rewording[] = [
  ["add {what}", "añadir {what}"],
  ["import {file}", "importar {file}"],
  ["set the type of {id}", "cambiar el tipo de {id}"],
  ["set {fields} of {id}", "editar {fields} de {id}"],
  ["tag {what}", "etiquetar {what}"],
  ["untag {what}", "desetiquetar {what}"],
  ["note on {id}", "nota en {id}"],
  ["remove a note from {id}", "quitar una nota de {id}"],
  ["link {what}", "vincular {what}"],
  ["delete {ids}", "eliminar {ids}"],
  ["merge {ids}", "fusionar {ids}"],
  ["unmerge {id}", "separar {id}", "separate {id}"],
  ["capture by hand", "captura a mano"],
];

function rewording(table: Rewording[]) {
  const rules = table.map(([said, spanish, english]) => {
    const pattern = said.replace(/[.()]/g, "\\$&").replace(/\{(\w+)\}/g, "(?<$1>.*?)");
    return { pattern: new RegExp(`^${pattern}$`), spanish, english: english ?? said };
  });
  return (text: string) => {
    for (const { pattern, spanish, english } of text.length > LONGEST_REWORDED ? [] : rules) {
      const found = pattern.exec(text);
      if (found) return either([english, spanish]).replace(/\{(\w+)\}/g, (_, name) => found.groups?.[name] ?? "");
    }
    return undefined;
  };
}

const [sentence, title] = [rewording(SENTENCES), rewording(TITLES)];

/** Names the explorer's own control in place of a command or an option. */
const withControls = (text: string) =>
  text
    .replace(/([Rr])un `gx resume`/g, (_, first) => `${first === "R" ? "Press" : "press"} \`gx resume\``)
    .replace(/`gx resume`/g, `“${t("Retry")}”`)
    .replace(/`gx run (\w+)[^`]*`/g, (_, id) => `“${enricherName(id)}”`)
    .replace(/`-p (\w+)=(false)?[^`]*`/g, (_, name, off) => `“${paramName(name)}”${off ? " turned off" : ""}`);

/** One can also start with a command, an option or a host. */
export const sentencesOf = (message: string) => message.split(/(?<=\.) (?=[A-Z`]|--|[^\s.]{1,70}\.\w)/);

export const reworded = (message: string) =>
  sentencesOf(message)
    .flatMap((each) => (sentence(each) ?? withControls(each)) || [])
    .join(" ");

export function runName(run: Run): string {
  if (run.kind === "playbook") return playbookName(run.title.replace(/^playbook /, ""));
  return title(run.title) ?? (run.kind === "enricher" ? enricherName(run.title) : run.title);
}
