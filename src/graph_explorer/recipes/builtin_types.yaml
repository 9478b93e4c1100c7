- name: text
  description: A phrase to search for or to read entities from
  natural_key: text
  value_field: text
  icon: type
  color: "#64748b"

- name: Concept
  description: A topic of the investigation
  natural_key: text
  icon: lightbulb
  color: "#ca8a04"
  fields: {description: What it means here}

- name: Url
  description: A web address that has not been captured
  natural_key: url
  value_field: url
  icon: link
  color: "#0891b2"
  fields: {title: The title of what is there}

- name: Webpage
  extends: Url
  description: A captured page
  icon: app-window
  color: "#2563eb"
  fields:
    status: The HTTP status
    final_url: The address after redirects
    language: The language that the page declares
    author: The author
    date: The date of publication
    consent: What was answered to its cookie banner

- name: Document
  extends: Url
  description: A file from the web or from a disk, such as a PDF
  icon: file-text
  color: "#4f46e5"
  fields:
    status: The HTTP status
    final_url: The address after redirects
    filename: The name of the file
    media_type: The kind of file
    size: Its size in bytes
    author: The author
    date: The date of creation
    paths: A list of the places where it was found on a disk

- name: Domain
  description: A domain name
  natural_key: domain
  icon: globe
  color: "#0d9488"

- name: IPAddress
  description: An IPv4 or IPv6 address
  natural_key: ip
  value_field: address
  icon: server
  color: "#65a30d"

- name: Email
  description: An e-mail address
  natural_key: email
  value_field: address
  icon: mail
  color: "#d97706"

- name: Phone
  description: A telephone number
  natural_key: phone
  value_field: number
  icon: phone
  color: "#16a34a"

- name: Person
  description: A human being
  icon: user
  color: "#e11d48"
  fields:
    url: Their own page
    job_title: What they work as
    email: Their e-mail address
    phone: Their telephone number
    birth_date: When they were born
    aliases: A list of their other names
    description: Who they are

- name: Organization
  description: A company, an authority or any other body
  registry_field: registry_number
  icon: building-2
  color: "#9333ea"
  fields:
    url: Its own page
    registry_number: Its number in a company or tax register
    jurisdiction: Where it is registered, as an ISO 3166 code such as GB or US-DE
    aliases: A list of its other names
    email: Its e-mail address
    phone: Its telephone number
    address: Its postal address
    description: What it is

- name: Account
  description: A handle on a platform
  natural_key: account
  value_field: handle
  icon: at-sign
  color: "#db2777"
  fields:
    platform: The site that it is on
    name: The name that it shows
    url: Its page, or the page to log in at
    profile: The browser profile that is logged in to it

- name: Credential
  description: A pointer to a browser profile that holds a login; never a password
  natural_key: text
  icon: key-round
  color: "#78716c"
  fields:
    url: The page to log in at
    profile: The browser profile that holds the login

- name: Location
  description: A place or a postal address
  icon: map-pin
  color: "#ea580c"
  fields:
    address: The postal address
    country: The country
    latitude: Degrees north
    longitude: Degrees east

- name: Identifier
  description: A code that ties things together, such as an IBAN, a tax number, a wallet or an analytics id
  natural_key: code
  value_field: value
  icon: hash
  color: "#475569"
  fields: {kind: What sort of code it is}

- name: WatchlistEntry
  description: An entry of a sanctions list or another watchlist, added when a person accepts a hit
  icon: gavel
  color: "#b91c1c"
  fields:
    list: The list that holds it
    reference: The list's own reference
