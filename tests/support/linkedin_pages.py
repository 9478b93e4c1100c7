"""Profiles with the structure of LinkedIn's markup of 2026."""


def lines(*texts):
    return "<div>" + "".join(f"<p>{each}</p>" for each in texts) + "</div>"


def entry(head, page=None, more=""):
    logo = f'<a href="https://www.linkedin.com/{page}/?trk=1"><figure></figure></a>' if page else "<figure></figure>"
    return f'<div componentkey="entity-collection-item-1"><div>{logo}{head}</div>{more}</div>'


def job(*texts, page="company/1", more=""):
    return entry(lines(*texts), page, more)


def profile(*entries, language="en", card=True):
    experience = f'<section componentkey="aExperienceTopLevelSection"><h2>Jobs</h2>{"".join(entries)}</section>'
    return f"""<html lang="{language}"><title>Ada Vane</title><main><section componentkey="aTopcard"><div>
        <div><div><h2>Ada Vane</h2></div><p>She/Her</p><p>· 2nd</p></div><p>Harbour analyst</p><p>Acme</p>
        <div><p>Leith</p><p>·</p><p><a href="#">Contact info</a></p></div></div></section>
        <section componentkey="aAbout"><p><span data-testid="expandable-text-box">Tides.<button>more</button></span></p>
        </section>{experience if card else ""}</main></html>"""
