// The built-in enrichers and playbooks in the explorer's own words. Any other is shown as the server describes it.
import type { Enricher, Playbook, Run, Schema } from "../api/types";
import { type Both, either, spaced } from "./words";

/** The most used come first. */
const ENRICHERS = new Map<string, { name: Both; does: Both }>(
  Object.entries({
    fetch_webpage_browser: {
      name: ["Capture in a browser", "Capturar con navegador"],
      does: [
        "Opens the page in a real browser and keeps it as it is now. A download becomes a document.",
        "Abre la página en un navegador real y la guarda tal como está ahora. Una descarga pasa a ser un documento.",
      ],
    },
    extract_dom_data: {
      name: ["Extract fields", "Extraer campos"],
      does: [
        "Reads the fields that were pointed at on this kind of page, or else the data that the page declares. It uses the last capture, if there is one.",
        "Lee los campos señalados en este tipo de página o, si no hay, los datos que la página declara. Usa la última captura, si existe.",
      ],
    },
    fetch_webpage: {
      name: ["Capture by plain HTTP", "Capturar por HTTP simple"],
      does: [
        "Keeps the page without a browser: quick, but with no JavaScript and no login.",
        "Guarda la página sin navegador: es rápido, pero sin JavaScript ni sesión.",
      ],
    },
    fetch_screenshot: {
      name: ["Take a screenshot", "Hacer un pantallazo"],
      does: ["Takes a picture of the page as a reader sees it.", "Fotografía la página tal como la ve un lector."],
    },
    crawl_site: {
      name: ["Capture the whole site", "Capturar todo el sitio"],
      does: [
        "Captures the site's own pages and linked files, by its links and sitemaps. Links that act, such as “Log out”, are never opened.",
        "Captura las páginas del sitio y los archivos enlazados, siguiendo sus enlaces y sus mapas. Nunca abre enlaces que actúan, como «Cerrar sesión».",
      ],
    },
    web_search_browser: {
      name: ["Search the web", "Buscar en la web"],
      does: [
        "Searches Google, DuckDuckGo, Bing or Brave, and links the results in their order, without the ads.",
        "Busca en Google, DuckDuckGo, Bing o Brave y vincula los resultados en su orden, sin los anuncios.",
      ],
    },
    web_search: {
      name: ["Search without a browser", "Buscar sin navegador"],
      does: [
        "Searches DuckDuckGo, Brave's API or your SearXNG, and links the results in their order, without the ads.",
        "Busca en DuckDuckGo, la API de Brave o tu SearXNG y vincula los resultados en su orden, sin los anuncios.",
      ],
    },
    extract_links: {
      name: ["Find links", "Buscar enlaces"],
      does: [
        "Lists the addresses, e-mails, phones and accounts that the page links to. It visits the page only if it has no capture.",
        "Enumera las direcciones, correos, teléfonos y cuentas que la página enlaza. Solo la visita si no tiene captura.",
      ],
    },
    extract_text_entities: {
      name: ["Find contacts and names", "Buscar contactos y nombres"],
      does: [
        "Finds addresses, phones, handles, IBANs, tax numbers and wallets in the text; with the optional model, names too. It visits the page only if it has no capture.",
        "Busca en el texto direcciones, teléfonos, alias, IBAN, números fiscales y monederos; con el modelo opcional, también nombres. Solo visita la página si no tiene captura.",
      ],
    },
    find_mentions: {
      name: ["Find mentions", "Buscar menciones"],
      does: [
        "Links documents and pages to the known people, companies and identifiers that they mention. Uncertain mentions wait for review.",
        "Vincula documentos y páginas con las personas, empresas e identificadores conocidos que mencionan. Las menciones dudosas esperan revisión.",
      ],
    },
    extract_trackers: {
      name: ["Find analytics and ad ids", "Buscar ids de analítica y anuncios"],
      does: [
        "Finds the analytics and advertising ids of the page and its site. Shared ids tie sites together.",
        "Busca los ids de analítica y publicidad de la página y su sitio. Un id compartido relaciona sitios.",
      ],
    },
    extract_domain: {
      name: ["Find the domain", "Obtener el dominio"],
      does: ["Links an address to its domain.", "Vincula una dirección con su dominio."],
    },
    lookup_dns: {
      name: ["Look up DNS", "Consultar el DNS"],
      does: [
        "Looks up a domain's addresses, mail servers, name servers and text records, or an IP address's name.",
        "Consulta las direcciones, los servidores de correo y de nombres y los registros de texto de un dominio, o el nombre de una IP.",
      ],
    },
    lookup_rdap: {
      name: ["Look up the registration", "Consultar el registro"],
      does: [
        "Asks the registry who holds a domain or an IP address: dates, registrar and public contacts.",
        "Pregunta al registro de quién es un dominio o una IP: fechas, registrador y contactos públicos.",
      ],
    },
    lookup_certificates: {
      name: ["Find subdomains", "Buscar subdominios"],
      does: [
        "Finds a domain's subdomains in the public logs of certificates, through crt.sh.",
        "Busca los subdominios de un dominio en los registros públicos de certificados, a través de crt.sh.",
      ],
    },
    lookup_wayback: {
      name: ["Find archived copies", "Buscar copias archivadas"],
      does: [
        "Lists the Wayback Machine's copies of an address, oldest first. Nothing new is archived.",
        "Enumera las copias de una dirección en la Wayback Machine, desde la más antigua. No archiva nada nuevo.",
      ],
    },
    screen_lists: {
      name: ["Screen against watchlists", "Cotejar con listas de vigilancia"],
      does: [
        "Looks for the name in the watchlists on this machine. Each hit waits for your review.",
        "Busca el nombre en las listas de vigilancia de este equipo. Cada coincidencia espera tu revisión.",
      ],
    },
    lookup_gleif: {
      name: ["Look up at GLEIF", "Consultar GLEIF"],
      does: [
        "Reads a company's record, parents and subsidiaries by its LEI. Without one, searches for its name.",
        "Lee la ficha, las matrices y las filiales de una empresa por su LEI. Si no lo tiene, busca su nombre.",
      ],
    },
    lookup_companies_house: {
      name: ["Look up at Companies House (UK)", "Consultar Companies House (Reino Unido)"],
      does: [
        "Reads a company's officers and owners, or an officer's companies. Without a number, searches for the name.",
        "Lee los administradores y dueños de una empresa, o las empresas de un administrador. Sin número, busca el nombre.",
      ],
    },
    lookup_recherche_entreprises: {
      name: ["Look up in the French register", "Consultar el registro francés"],
      does: [
        "Reads a company's record and officers by its SIREN or SIRET. Without one, searches for its name.",
        "Lee la ficha y los administradores de una empresa por su SIREN o SIRET. Si no lo tiene, busca su nombre.",
      ],
    },
    lookup_sec_edgar: {
      name: ["Look up at the SEC (US)", "Consultar la SEC (EE. UU.)"],
      does: [
        "Reads a filer's record and filings in EDGAR by its CIK. Without one, searches for its name.",
        "Lee la ficha y los documentos de un declarante en EDGAR por su CIK. Si no lo tiene, busca su nombre.",
      ],
    },
    lookup_wikidata: {
      name: ["Look up in Wikidata", "Consultar Wikidata"],
      does: [
        "Reads an item's dates, numbers, owners, officers and relatives. Without its id, searches for the name.",
        "Lee las fechas, números, dueños, directivos y familiares de un elemento. Sin su id, busca el nombre.",
      ],
    },
    lookup_opensanctions: {
      name: ["Look up at OpenSanctions", "Consultar OpenSanctions"],
      does: [
        "Reads a record's sanctions, owners and officers. Without its id, sends the name and details to be matched.",
        "Lee las sanciones, dueños y directivos de una ficha. Sin su id, envía el nombre y los datos para cotejarlos.",
      ],
    },
    lookup_icij: {
      name: ["Search the Offshore Leaks (ICIJ)", "Buscar en Offshore Leaks (ICIJ)"],
      does: [
        "Searches the Panama Papers and other leaks for the name. Being listed there implies no wrongdoing.",
        "Busca el nombre en los Papeles de Panamá y otras filtraciones. Figurar en ellas no implica ninguna irregularidad.",
      ],
    },
    lookup_mastodon: {
      name: ["Look up on Mastodon", "Consultar Mastodon"],
      does: [
        "Reads an account's profile and latest posts at its own server, or searches for a name.",
        "Lee el perfil y las últimas publicaciones de una cuenta en su propio servidor, o busca un nombre.",
      ],
    },
    lookup_bluesky: {
      name: ["Look up on Bluesky", "Consultar Bluesky"],
      does: [
        "Reads an account's profile and latest posts, or searches for a name.",
        "Lee el perfil y las últimas publicaciones de una cuenta, o busca un nombre.",
      ],
    },
    lookup_github: {
      name: ["Look up on GitHub", "Consultar GitHub"],
      does: ["Reads an account's profile, or searches for a name.", "Lee el perfil de una cuenta, o busca un nombre."],
    },
    lookup_site: {
      name: ["Look up on a site", "Consultar en un sitio"],
      does: [
        "Searches a site that a lookup in types.yaml describes. One match fills the fields, and several wait for review.",
        "Busca en un sitio descrito por un lookup de types.yaml. Una coincidencia rellena los campos; si hay varias, quedan pendientes de revisión.",
      ],
    },
    browser_login: {
      name: ["Log in", "Iniciar sesión"],
      does: [
        "Opens a window in which you log in. Closing it saves the login in the profile.",
        "Abre una ventana para que inicies sesión. Al cerrarla, la sesión se guarda en el perfil.",
      ],
    },
  }),
);

const PLAYBOOKS = new Map<string, Both>([
  ["domain", ["Investigate the domain", "Investigar el dominio"]],
  ["name", ["Investigate the name", "Investigar el nombre"]],
  ["owners", ["Find and screen the owners", "Buscar y cotejar a los propietarios"]],
  ["ties", ["Find ties between sites", "Buscar lazos entre sitios"]],
]);

const PLAYBOOK_DESCRIPTIONS = new Map<string, Both>([
  [
    "domain",
    [
      "Collects a domain's records, registration, certificates, subdomains and archived copies.",
      "Reúne el DNS de un dominio, su registro, sus certificados, sus subdominios y sus copias archivadas.",
    ],
  ],
  [
    "name",
    [
      "Searches for a person or a company, reads the first results, and lists who and what they mention.",
      "Busca a una persona o una empresa, lee los primeros resultados y enumera a quién y qué mencionan.",
    ],
  ],
  [
    "owners",
    [
      "Looks the companies up in registers, follows their owners upward, and screens them all against your watchlists.",
      "Consulta las empresas en registros, sigue la cadena de propietarios y los coteja con tus listas de vigilancia.",
    ],
  ],
  [
    "ties",
    [
      "Collects the sites' ids, contacts and hosts. Afterwards, select them and choose “What they share”.",
      "Reúne los ids, contactos y servidores de los sitios. Después, selecciónalos y elige «Qué tienen en común».",
    ],
  ],
]);

const PARAMS = new Map<string, Both>([
  ["ads_txt", ["Also fetch the site's ads.txt", "Descargar también el ads.txt del sitio"]],
  ["site", ["Site (a type in types.yaml)", "Sitio (un tipo de types.yaml)"]],
  ["browser_profile", ["Use the logins of this profile", "Usar las sesiones de este perfil"]],
  ["changes_only", ["Skip copies equal to the one before", "Omitir las copias iguales a la anterior"]],
  ["consent", ["Answer to a cookie banner", "Respuesta al aviso de cookies"]],
  [
    "engine",
    [
      "Search engine: google, ddg, bing, brave, brave_api or searxng",
      "Buscador: google, ddg, bing, brave, brave_api o searxng",
    ],
  ],
  ["depth", ["Most links away from the first page", "Máximo de enlaces desde la primera página"]],
  ["exclude", ["Skip addresses like these", "Omitir las direcciones como estas"]],
  ["include", ["Only addresses like these, such as /news/*", "Solo direcciones como estas, por ejemplo /noticias/*"]],
  ["max_files", ["At most this many files", "Máximo de archivos"]],
  ["max_pages", ["At most this many pages", "Máximo de páginas"]],
  ["robots", ["Follow the site's robots.txt", "Respetar el robots.txt del sitio"]],
  ["sitemaps", ["Also open the pages in its sitemaps", "Abrir también las páginas de sus mapas del sitio"]],
  ["expired", ["Include expired certificates", "Incluir los certificados caducados"]],
  ["fallback", ["If it fails, try the other engines", "Si falla, probar los otros buscadores"]],
  ["full_page", ["The whole page, not only its top", "Toda la página, no solo el principio"]],
  ["headless", ["Keep the browser's window hidden", "Mantener oculta la ventana del navegador"]],
  ["hits", ["Most hits of a search by name", "Máximo de resultados de una búsqueda por nombre"]],
  ["language", ["Language code, such as es or pt-BR", "Código de idioma, como es o pt-BR"]],
  ["lists", ["Only these lists", "Solo estas listas"]],
  ["limit", ["At most this many results", "Máximo de resultados"]],
  [
    "mentions",
    ["Find documents that mention the name instead", "Buscar en su lugar documentos que mencionen el nombre"],
  ],
  ["names", ["Look for names, if a model is installed", "Buscar nombres, si hay un modelo instalado"]],
  [
    "offer_window",
    ["Show me a challenge, so that I can answer it", "Mostrarme la verificación para que yo la resuelva"],
  ],
  ["plain_first", ["Try without a browser first", "Probar primero sin navegador"]],
  ["posts", ["How many of the latest posts to keep", "Cuántas publicaciones recientes guardar"]],
  ["query", ["Search for ({label} is the node's name)", "Qué buscar ({label} es el nombre del nodo)"]],
  ["refresh", ["Capture the page again", "Capturar la página de nuevo"]],
  ["region", ["Country code, such as ES or MX", "Código de país, como ES o MX"]],
  ["registrar", ["Also ask the registrar, for a .com's contacts", "Pedir los contactos de un .com al registrador"]],
  ["resellers", ["Keep resellers, which unrelated sites share", "Incluir revendedores, comunes a muchos sitios"]],
  ["resources", ["Keep its styles, scripts and images", "Guardar sus estilos, scripts e imágenes"]],
  ["screenshot", ["Take a screenshot", "Hacer un pantallazo"]],
  ["scroll", ["Scroll to the end", "Desplazarse hasta el final"]],
  ["selector", ["Selector of the only part to take", "Selector de la única parte que tomar"]],
  ["since", ["From, such as 2019 or 2019-06-30", "Desde, como 2019 o 2019-06-30"]],
  ["stealth", ["Hide the marks of an automated browser", "Ocultar las marcas de un navegador automático"]],
  ["threshold", ["Lowest score (usually 0.7)", "Puntuación mínima (normalmente 0,7)"]],
  ["timeout_s", ["Seconds to wait", "Segundos de espera"]],
  ["until", ["Until", "Hasta"]],
  ["url", ["Address to log in at", "Dirección donde iniciar sesión"]],
  ["wait", ["Read the page when", "Leer la página cuando"]],
  ["wait_for", ["Selector to wait for", "Selector al que esperar"]],
]);

const CHOICES = new Map<string, Both>([
  ["settled", ["It has stopped changing", "Deje de cambiar"]],
  ["load", ["It has loaded", "Haya cargado"]],
  ["domcontentloaded", ["Its HTML has arrived", "Haya llegado su HTML"]],
  ["networkidle", ["It asks for nothing more", "No pida nada más"]],
  ["reject", ["Reject", "Rechazar"]],
  ["accept", ["Accept", "Aceptar"]],
  ["leave", ["Do not answer", "No responder"]],
]);

export const enricherName = (id: string) =>
  either(id === "ingest" ? ["Read documents", "Leer documentos"] : ENRICHERS.get(id)?.name) ?? spaced(id);
export const enricherDoes = ({ id, description }: Enricher) => either(ENRICHERS.get(id)?.does) ?? description;
export const playbookName = (name: string) => either(PLAYBOOKS.get(name)) ?? spaced(name);
/** A project's own playbook can take the name of a shipped one, and keeps its own description. */
export const playbookDoes = ({ name, file, description }: Playbook) =>
  (/[\\/]shipped[\\/]/.test(file) && either(PLAYBOOK_DESCRIPTIONS.get(name))) || description;
export const paramName = (name: string) => either(PARAMS.get(name)) ?? spaced(name);
export const choiceName = (choice: string) => either(CHOICES.get(choice)) ?? choice;

/** Plug-ins come last. */
export const enricherRank = (id: string) => [...ENRICHERS.keys(), id].indexOf(id);

/** A plug-in's param can share its name with a built-in one, and mean something else. */
export function paramWords(enricher: string, name: string, { description }: Schema) {
  const label = ENRICHERS.has(enricher) ? either(PARAMS.get(name)) : undefined;
  return label ? { label } : { label: spaced(name), hint: description };
}

/** The title of an enricher's or a playbook's run is its id. */
export function runName({ kind, title }: Run): string {
  if (kind === "playbook") return playbookName(title.replace(/^playbook /, ""));
  return kind === "enricher" ? enricherName(title) : title;
}
