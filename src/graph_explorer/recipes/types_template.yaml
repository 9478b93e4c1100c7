# The types of this project: what to read from which pages.
#   gx types list               the types that exist
#   gx types add                starter types for well-known sites
#   gx types try TYPE URL       what each selector gives; writes nothing
#   gx run extract_dom_data URL --type TYPE
#
# Remove the leading "# " from the lines below to start. Keep selectors in quotes.
#
# - name: TeamPage
#   match: "https://example.org/team*"     # pages that match get this type
#   about: {node: Organization, name: heading}   # the entity that each page describes
#   selectors:
#     heading: "h1"                        # CSS, or XPath when it starts with / ./ or (
#     updated: {css: "time", attr: datetime, as: date}
#     members:                             # a list of records, each also a linked Person
#       css: ".member"
#       many: true
#       node: Person
#       relation: lists
#       fields: {name: ".name", job_title: ".role"}
#   next_page: "a[rel=next]"
