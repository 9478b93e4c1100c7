"""Reads one file in this process. `ReaderPool` does the same where a crash or a hang does no harm."""

import re
from dataclasses import replace
from importlib import import_module

from graph_explorer.ingest.content import FileContent, UnreadableError
from graph_explorer.ingest.recognition import claims_readable_format, recognise
from graph_explorer.ingest.source import SourceFile
from graph_explorer.messages import message

_NOT_TEXT = re.compile("[\0\ud800-\udfff]")


def read_source(source: SourceFile) -> FileContent:
    """Whatever is wrong with the file becomes the result's `problem`, beside what could be read."""
    content = FileContent()
    try:
        _run_reader(source, content)
    except UnreadableError as error:
        content.add_problem(error.problem.kind, error.problem.message)
    except (FileNotFoundError, PermissionError) as error:
        content.add_problem("unavailable", message("file.unreadable", file=source.name, reason=error.strerror))
    except MemoryError:
        content.add_problem("too_large", message("content.too_large"))
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # parsers raise anything at a damaged file, and a Rust panic is no Exception
        content.add_damage(error)
    if source.options.with_text and _gave_nothing(content):
        content.warning = message("reading.no_text")
    _limit_text(content, source.options.limits.text_characters)
    _clean_metadata(content)
    return content


def _run_reader(source: SourceFile, content: FileContent) -> None:
    if not source.size:
        content.warning = message("reading.empty")
        return
    found = recognise(source)
    content.media_type = found.media_type
    if found.reader:
        module, _, function = found.reader.rpartition(".")
        getattr(import_module(f"graph_explorer.ingest.formats.{module}"), function)(source, content)
    elif found.media_type == "application/vnd.rar":
        content.add_problem("unknown", message("reading.rar"))
    elif claims_readable_format(source):
        content.add_problem("damaged", message("reading.not_as_named"))
    else:
        content.add_problem("unknown", message("reading.unknown"))


def _gave_nothing(content: FileContent) -> bool:
    """Most photos have no text, so that is not worth a warning."""
    has_text = any(page.text.strip() for page in content.pages)
    is_photo = content.media_type.startswith("image/")
    return not (has_text or is_photo or content.members or content.problem or content.warning)


def _limit_text(content: FileContent, limit: int) -> None:
    left = limit
    for index, page in enumerate(content.pages):
        content.pages[index] = replace(page, text=_storable(page.text[:left]))
        if (left := left - len(page.text)) < 0:
            del content.pages[index + 1 :]
            content.add_problem("too_large", message("content.too_long", limit=limit))
            return


def _clean_metadata(content: FileContent) -> None:
    for name, value in vars(content.metadata).items():
        if isinstance(value, str):
            setattr(content.metadata, name, " ".join(_storable(value).split()) or None)


def _storable(text: str) -> str:
    """Joins the halves of UTF-16 pairs, and drops what UTF-8 and SQLite cannot hold."""
    if not _NOT_TEXT.search(text):
        return text
    return text.replace("\0", "").encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
