"""Profiles that arrive as an empty shell, which JavaScript fills from an API."""

from graph_explorer.demo.cast import COMPANIES, PEOPLE
from graph_explorer.demo.http import DemoReply, DemoRequest, json_reply, layout, not_found

_SHELL = """<div id="app" aria-busy="true">Loading…</div>
<script>
setTimeout(async () => {
  const person = await (await fetch("/api" + location.pathname)).json();
  const job = (each) => `<li class="job"><span class="title">${each.role}</span> at
    <a class="company" href="${each.page}">${each.company}</a>,
    <span class="start">${each.start}</span> to <span class="end">${each.end ?? "now"}</span></li>`;
  document.title = person.name;
  app.removeAttribute("aria-busy");
  app.innerHTML = `<h1 class="name">${person.name}</h1><p class="headline">${person.headline}</p>
    <p>${person.skills.map((skill) => `<span class="skill">${skill}</span>`).join(" ")}</p>
    <h2>Career</h2><ul>${person.jobs.map(job).join("")}</ul>`;
}, 300);
</script>"""


def _index(request: DemoRequest) -> DemoReply:
    rows = "".join(
        f'<li><a href="/people/{slug}">{each.name}</a>, {each.headline}</li>' for slug, each in PEOPLE.items()
    )
    return layout("People", f"<h1>People</h1><ul>{rows}</ul>")


def _profile(request: DemoRequest) -> DemoReply:
    return layout("Profile", _SHELL) if request.path.rpartition("/")[2] in PEOPLE else not_found()


def _profile_data(request: DemoRequest) -> DemoReply:
    person = PEOPLE.get(request.path.rpartition("/")[2])
    if person is None:
        return not_found()
    jobs = [
        job._asdict() | {"company": COMPANIES[job.company].name, "page": f"/companies/{job.company}"}
        for job in person.jobs
    ]
    return json_reply(person._asdict() | {"jobs": jobs})


ROUTES = {"/people": _index, "/people/*": _profile, "/api/people/*": _profile_data}
MENU = ("/people", "People: profiles that need JavaScript")
