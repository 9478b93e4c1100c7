"""A small project with every kind of event, and with things that have no date."""

MAIL = """From: ada@tern.example
To: bo@tern.example
Subject: The lease
Date: Thu, 14 Mar 2019 09:30:00 +0100

It is signed.
"""
POSTS = [
    {"author": "ada", "text": "We signed.", "date": "2019-03-14T09:00:00Z"},
    {"text": "Spring, at last.", "date": "03/04/2019"},
    {"text": "Pinned."},
]


def dated_case(project, folder):
    project.add(["Ada Quill"], "Person", {"birth_date": "1971", "posts": POSTS, "desk": "2019"})
    project.add(["Bo Lind"], "Person")
    project.add(["Cy Roe"], "Person", {"birth_date": "5/12/99"})
    project.add(["Tern Freight"], "Organization")
    project.link("n1", "n4", "director_of", {"start": "2015-03"})
    project.link("n2", "n4", "worked_at", {"from": "2013", "until": "June 2016"})
    project.link("n2", "n4", "owns", {"end": "2012", "share": 60, "owner": "Bo Lind", "schema": "Ownership"})
    project.link("n3", "n1", "knows")
    (folder / "lease.eml").write_text(MAIL)
    project.ingest([folder / "lease.eml"])
