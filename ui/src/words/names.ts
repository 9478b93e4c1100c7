// Plain names for what the server calls by an id. A plug-in's or a project's own id is shown as it is.
import type { Capture, Outcome, Run } from "../api/types";
import { either, type Phrase, spaced, t } from "./words";

const TYPES = new Map<string, Phrase>([
  ["text", "Text"],
  ["Concept", "Concept"],
  ["Url", "Web address"],
  ["Webpage", "Web page"],
  ["Document", "Document"],
  ["Domain", "Domain"],
  ["IPAddress", "IP address"],
  ["Email", "E-mail"],
  ["Phone", "Phone"],
  ["Person", "Person"],
  ["Organization", "Organization"],
  ["Account", "Account"],
  ["Credential", "Credential"],
  ["Location", "Location"],
  ["Identifier", "Identifier"],
  ["WatchlistEntry", "Watchlist entry"],
]);

export const OUTCOMES: Record<Outcome, Phrase> = {
  ok: "done",
  empty: "nothing there",
  needs_browser: "needs a browser",
  login_required: "login required",
  blocked: "blocked",
  layout_changed: "layout changed",
  refused: "refused",
  timeout: "timed out",
  failed: "failed",
  cancelled: "cancelled",
  pending: "waiting",
};

export const outcomeCounts = ({ outcomes, incomplete }: Run) => [
  ...(Object.entries(outcomes) as [Outcome, number][]).map(([outcome, n]) => `${n}\u00a0${t(OUTCOMES[outcome])}`),
  ...(incomplete ? [t("{n} only in part", { n: incomplete })] : []),
];

export const CAPTURE_KINDS: Record<Capture["kind"], Phrase> = {
  response: "As served",
  dom: "Saved page",
  text: "Text",
  screenshot: "Screenshot",
  file: "File",
  network: "Network log",
};

/** The fields and relations that built-in enrichers write. */
const IN_SPANISH = new Map(
  Object.entries({
    address: "dirección",
    affiliated_with: "afiliado a",
    also_at: "también en",
    archived_as: "archivada como",
    author: "autor",
    aliases: "otros nombres",
    has_address: "tiene la dirección",
    jurisdiction: "jurisdicción",
    birth_date: "fecha de nacimiento",
    country: "país",
    date: "fecha",
    description: "descripción",
    email: "correo",
    filename: "nombre del archivo",
    paths: "rutas",
    file_modified: "archivo modificado",
    modified: "modificado",
    page_count: "páginas",
    unread: "sin leer",
    ocr_pages: "páginas con OCR",
    ocr_language: "idioma del OCR",
    ocr_confidence: "confianza del OCR",
    message_id: "id del mensaje",
    camera: "cámara",
    contains: "contiene",
    sent_by: "enviado por",
    sent_to: "enviado a",
    taken_at: "tomada en",
    final_url: "url final",
    handle: "alias",
    http_status: "estado HTTP",
    stale_fields: "campos desactualizados",
    has_email: "tiene correo",
    has_phone: "tiene teléfono",
    has_subdomain: "tiene subdominio",
    has_url: "tiene url",
    hosted_at: "alojado en",
    in_domain: "en el dominio",
    job_title: "cargo",
    kind: "clase",
    language: "idioma",
    links_to: "enlaza a",
    mail_server: "servidor de correo",
    media_type: "formato",
    mentions: "menciona",
    name: "nombre",
    name_server: "servidor de nombres",
    number: "número",
    phone: "teléfono",
    platform: "plataforma",
    profile: "perfil",
    rank: "posición",
    registry_number: "número de registro",
    related_to: "relacionado con",
    resolves_to: "resuelve a",
    search_result: "resultado de búsqueda",
    shares_certificate: "comparte certificado",
    size: "tamaño",
    snippet: "extracto",
    status: "estado",
    text: "texto",
    title: "título",
    uses_id: "usa el id",
    value: "valor",
    works_at: "trabaja en",
  }),
);

/** Of a field or a relation. */
export const plainName = (name: string) => either([spaced(name), IN_SPANISH.get(name) ?? spaced(name)]);

export function typeName(name: string): string {
  const phrase = TYPES.get(name);
  return phrase ? t(phrase) : name;
}

const ABOUT_THE_VISIT = ["title", "url", "final_url", "status", "http_status", "language"];

/** What was extracted comes before what every page has. */
export const fieldRank = (name: string) => ABOUT_THE_VISIT.indexOf(name);
