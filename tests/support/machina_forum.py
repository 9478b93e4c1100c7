"""django-machina on loopback, in its own process, with one members-only thread."""

import json
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

PAGES, PER_PAGE = 30, 3
AUTHORS = ("ada", "grace", "linus")
ATTACHMENTS = {2: "minutes.txt", 77: "accounts.txt"}  # by the number of the post
# Machina leaves logging in and out to the site that uses it.
_MENU = """{% extends "board_base.html" %}
{% block header_collapse %}<a href="/accounts/logout/">Log out</a>{{ block.super }}{% endblock %}"""
urlpatterns = []


def post_text(number):
    return f"Remark number {number} about the harbour."


@dataclass
class Forum:
    process: subprocess.Popen
    base: str
    thread_url: str
    session_key: str

    @property
    def cookie(self):
        return {"name": "sessionid", "value": self.session_key, "url": self.base}

    def change(self, *, add, edit, delete):
        """Adds a post with the text `add`, sets the text of `edit` (number, text), and deletes a post by number."""
        print(json.dumps([add, edit, delete]), file=self.process.stdin, flush=True)
        assert self.process.stdout.readline() == "done\n"


@contextmanager
def serve_forum():
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-P", __file__, folder]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
            try:
                yield Forum(process, *process.stdout.readline().split())
            finally:
                process.kill()


def _configure(folder):
    import django
    import machina
    from django.conf import settings

    parts = ("", "_conversation", "_conversation.forum_attachments", "_conversation.forum_polls", "_feeds")
    parts += ("_moderation", "_search", "_tracking", "_member", "_permission")
    contrib = ("auth", "contenttypes", "sessions", "messages", "staticfiles")
    processors = [
        "django.template.context_processors.request",
        "django.contrib.auth.context_processors.auth",
        "machina.core.context_processors.metadata",
    ]
    memory = {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}
    Path(folder, "board_base.html").write_text(_MENU)
    settings.configure(
        SECRET_KEY="for tests only",
        ALLOWED_HOSTS=["*"],
        ROOT_URLCONF=__name__,
        STATIC_URL="/static/",
        STATICFILES_DIRS=[machina.MACHINA_MAIN_STATIC_DIR],
        MEDIA_ROOT=folder,
        LOGGING_CONFIG=None,
        INSTALLED_APPS=[
            *(f"django.contrib.{app}" for app in contrib),
            *("mptt", "haystack", "widget_tweaks", "machina"),
            *(f"machina.apps.forum{part}" for part in parts),
        ],
        DATABASES={
            "default": {
                "ENGINE": "django.db.backends.sqlite3",
                "NAME": f"{folder}/forum.db",
                "OPTIONS": {"init_command": "PRAGMA synchronous=OFF"},
            }
        },
        CACHES={"default": memory, "machina_attachments": memory},
        HAYSTACK_CONNECTIONS={"default": {"ENGINE": "haystack.backends.simple_backend.SimpleEngine"}},
        MIDDLEWARE=[
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
            "machina.apps.forum_permission.middleware.ForumPermissionMiddleware",
        ],
        TEMPLATES=[
            {
                "BACKEND": "django.template.backends.django.DjangoTemplates",
                "DIRS": [folder, machina.MACHINA_MAIN_TEMPLATE_DIR],
                "APP_DIRS": True,
                "OPTIONS": {"context_processors": processors},
            }
        ],
        MACHINA_TOPIC_POSTS_NUMBER_PER_PAGE=PER_PAGE,
        MACHINA_DEFAULT_AUTHENTICATED_USER_FORUM_PERMISSIONS=["can_see_forum", "can_read_forum", "can_download_file"],
    )
    django.setup()


def _write_thread():
    from django.contrib.auth.models import User
    from django.core.files.base import ContentFile
    from machina.core.db.models import get_model

    users = [User.objects.create(username=name) for name in AUTHORS]
    forum = get_model("forum", "Forum").objects.create(name="Members", type=0)
    topic = get_model("forum_conversation", "Topic").objects.create(
        forum=forum, poster=users[0], subject="The harbour", type=0, status=0
    )
    posts = {}
    for number in range(1, PAGES * PER_PAGE + 1):
        posts[number] = topic.posts.create(poster=users[number % 3], subject="The harbour", content=post_text(number))
    for number, name in ATTACHMENTS.items():
        posts[number].attachments.create(file=ContentFile(f"The text of {name}".encode(), name=name))
    return topic, posts


def _serve():
    import logging
    import threading

    from django.contrib.auth import logout
    from django.contrib.staticfiles.handlers import StaticFilesHandler
    from django.core.management import call_command
    from django.core.servers.basehttp import ThreadedWSGIServer, WSGIRequestHandler
    from django.core.wsgi import get_wsgi_application
    from django.http import HttpResponse
    from django.test import Client
    from django.urls import include, path

    logging.disable(logging.WARNING)
    form = '<title>Log in</title><form method="post"><input name="user"><input type="password" name="password"></form>'
    urlpatterns.extend([path("accounts/login/", lambda _: HttpResponse(form)), path("", include("machina.urls"))])
    urlpatterns.append(path("accounts/logout/", lambda request: logout(request) or HttpResponse("Goodbye")))
    call_command("migrate", verbosity=0)
    topic, posts = _write_thread()
    client = Client()
    client.force_login(topic.poster)
    server = ThreadedWSGIServer(("127.0.0.1", 0), WSGIRequestHandler)
    server.set_app(StaticFilesHandler(get_wsgi_application()))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    base = f"http://127.0.0.1:{server.server_port}"
    thread = f"{base}/forum/{topic.forum.slug}-{topic.forum.pk}/topic/{topic.slug}-{topic.pk}/"
    print(base, thread, client.cookies["sessionid"].value, flush=True)
    for line in sys.stdin:
        added, (edited, text), deleted = json.loads(line)
        topic.posts.create(poster=topic.poster, subject="The harbour", content=added)
        posts[edited].content = text
        posts[edited].save()
        posts[deleted].delete()
        print("done", flush=True)


if __name__ == "__main__":
    _configure(sys.argv[1])
    _serve()
