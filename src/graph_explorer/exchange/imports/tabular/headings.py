"""What the heading of a column suggests, in English, Spanish, French, German, Portuguese and Italian."""

import re
import unicodedata
from functools import lru_cache


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Any heading with one of these words; the values must then bear it out.
_VALUE_WORDS = {
    "Email": _words("email emails mail correo correos courriel"),
    "Phone": _words("phone phones telephone tel mobile cell fax whatsapp telefono movil tlf telefon telefone handy"),
    "IPAddress": _words("ip ips ipv4 ipv6 ipaddress"),
    "Domain": _words("domain domains host hostname dominio dominios domaine"),
    "Url": _words("url urls website websites web site link links homepage webpage page sitio enlace webseite"),
}
PLATFORMS = _words("twitter x facebook instagram github gitlab telegram linkedin youtube tiktok reddit bluesky threads")
# Names cannot be checked, so the whole heading must be one of these.
_WHOLE_HEADINGS = {
    "Person": _words(
        "person people persons contact contact_person owner director author employee officer shareholder founder ceo "
        "persona personas contacto propietario titular autor personne pessoa ansprechpartner"
    ),
    "Organization": _words(
        "organization organisation organizations organisations org company companies firm business employer agency "
        "institution corporation supplier vendor parent_company empresa empresas organizacion compania sociedad "
        "razon_social denominacion_social raison_sociale ragione_sociale razao_social "
        "entidad entreprise societe firma unternehmen azienda organizacao"
    ),
    "Account": _words("account accounts handle username user screen usuario cuenta"),
    "Identifier": _words("iban wallet identifier"),
    "name": _words("name names nombre nombres nom nome lead leads"),
    "first_name": _words("first firstname given forename vorname prenom"),
    "last_name": _words("last lastname surname family apellido apellidos nachname cognome sobrenome"),
    "any": _words("value values label indicator ioc entity target targets query queries term keyword valor"),
    "type": _words("type kind entity_type node_type schema tipo"),
    "relation": _words("relation relationship relacion"),
    "tags": _words("tags tag etiquetas"),
    "registry_number": _words(
        "registry_number registration_number company_number company_no reg_no cif siren cnpj kvk lei"
    ),
}
_FILLERS = _words("name full legal of the de del la completo nombre nom")
_ORDINARY = _words(
    "id no address city country state region date role title position notes note comment comments description status "
    "source amount category platform ciudad pais fecha cargo notas direccion"
)
PLACES = _words("address city country jurisdiction town direccion ciudad pais adresse ville pays stadt land")
KEPT_AS_TYPED = _words("id no nr number code zip postal postcode cp plz version ref phone tel nif cif vat account")
DATE_WORDS = _words("date since until start end born birth dob created updated founded joined fecha desde hasta datum")
SECRETS = _words("password passwd pwd passphrase contrasena passwort")
# The values under these headings tell a link from others between the same nodes.
ON_THE_LINK = {
    **dict.fromkeys(_words("role position job_title cargo puesto"), "role"),
    **dict.fromkeys(_words("start start_date since from desde"), "start"),
    **dict.fromkeys(_words("end end_date until to hasta"), "end"),
}


@lru_cache(maxsize=4096)
def field_name(heading: str) -> str:
    """`E-mail Address ` as `email_address`, whatever its letter case."""
    text = re.sub(r"\be[- ]mail", "email", unicodedata.normalize("NFC", heading[:200]).lower())
    kept = (each if each.isalnum() or unicodedata.category(each).startswith("M") else " " for each in text)
    return "_".join("".join(kept).split())


def words_of(heading: str) -> list[str]:
    plain = "".join(each for each in unicodedata.normalize("NFD", field_name(heading)) if each.isascii())
    return [word for word in re.split(r"_|(?<!ipv)\d+", plain) if word]


def stem(heading: str) -> str:
    """`company` for `Company name 2`."""
    words = words_of(heading)
    bare = "_".join(word for word in words if word not in _FILLERS)
    return re.sub(r"(?<=[a-z]{4})name$", "", bare) if bare not in ("username", "hostname") else bare


def suggested(heading: str) -> str | None:
    """A type's name, or a role such as `first_name`."""
    words, bare = words_of(heading), stem(heading)
    if words and bare in ("", "full") and {"name", "fullname", "nombre", "nom"} & set(words):
        return "name"
    for meaning, headings in _WHOLE_HEADINGS.items():
        if bare in headings or "_".join(words) in headings:
            return meaning
    if words and words[0] in PLATFORMS and set(words[1:]) <= _WHOLE_HEADINGS["Account"]:
        return "Account"
    return next((name for name, known in _VALUE_WORDS.items() if known.intersection(words)), None)


def is_known(heading: str) -> bool:
    """Whether this cell reads as a heading, and not as a title or a value."""
    text = heading.strip()
    if len(text) > 40 or re.search(r"[@;|,\t]|\w\.\w\w|://|:$", text) or len(words_of(text)) > 3:
        return False
    return suggested(text) is not None or stem(text) in _ORDINARY
