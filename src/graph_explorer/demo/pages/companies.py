"""Plain pages with structured data, contact details and an analytics id."""

import json

from graph_explorer.demo.cast import COMPANIES, PEOPLE
from graph_explorer.demo.http import DemoReply, DemoRequest, layout, not_found


def _index(request: DemoRequest) -> DemoReply:
    rows = "".join(f'<li><a href="/companies/{slug}">{each.name}</a></li>' for slug, each in COMPANIES.items())
    return layout("Companies", f"<h1>Companies</h1><ul>{rows}</ul>")


def _company(request: DemoRequest) -> DemoReply:
    slug = request.path.rpartition("/")[2]
    company = COMPANIES.get(slug)
    if company is None:
        return not_found()
    email, address = f"office@{company.domain}", f"{company.address}, Port Averly"
    described = {"@context": "https://schema.org", "@type": "Organization", "name": company.name}
    described |= {"url": request.origin + request.path, "email": email, "telephone": company.phone, "address": address}
    staff = "".join(
        f'<li><a href="/people/{page}">{person.name}</a>, {job.role}</li>'
        for page, person in PEOPLE.items()
        for job in person.jobs
        if job.company == slug and job.end is None
    )
    head = (
        f'<script type="application/ld+json">{json.dumps(described)}</script>'
        f"<script>function gtag() {{}} gtag('config', '{company.analytics_id}');</script>"
    )
    body = f"""<h1>{company.name}</h1>
        <p>{company.name} {company.business} in Port Averly. Its registered office is at {address}.</p>
        <p>Write to <a href="mailto:{email}">{email}</a> or call
        <a href="tel:{company.phone.replace(" ", "")}">{company.phone}</a>.</p><h2>Officers</h2><ul>{staff}</ul>"""
    return layout(company.name, body, head)


ROUTES = {"/companies": _index, "/companies/*": _company}
MENU = ("/companies", "Companies: plain pages with structured data")
