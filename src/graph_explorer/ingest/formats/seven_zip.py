"""7z archives."""

from typing import IO, Any

import py7zr
from py7zr.io import NullIO, Py7zIO, WriterFactory

from graph_explorer.ingest.content import FileContent, UnreadableError
from graph_explorer.ingest.source import SourceFile
from graph_explorer.ingest.unpacking import Unpacker
from graph_explorer.messages import message


def read_7z(source: SourceFile, content: FileContent) -> None:
    unpacker = Unpacker(source, content)
    for password in (None, *source.options.passwords):
        outputs = _Outputs(unpacker)
        try:
            with source.open() as file, py7zr.SevenZipFile(file, password=password) as archive:
                outputs.extract(archive)
        except py7zr.PasswordRequired:
            outputs.discard()
        except py7zr.UnsupportedCompressionMethodError:
            outputs.keep()
            raise UnreadableError("unknown", message("reading.unknown_compression")) from None
        except Exception as error:
            if password is None or isinstance(error, UnreadableError):
                outputs.keep()
                raise
            outputs.discard()  # a wrong password shows only as garbled data
        else:
            outputs.keep()
            return
    raise source.password_error()


class _Output(NullIO):
    def __init__(self, unpacker: Unpacker) -> None:
        self._unpacker, self.is_whole = unpacker, False
        self.file: IO[bytes] = unpacker.new_output()

    def write(self, data: bytes | bytearray) -> int:
        self._unpacker.write(self.file, bytes(data))
        return len(data)

    def close(self) -> None:
        self.is_whole = True
        if hasattr(self.file, "name"):  # an archive may have more members than a process may have open files
            self.file.close()


class _Outputs(WriterFactory):
    """The library writes each member here, and never to a path of the archive's choosing."""

    def __init__(self, unpacker: Unpacker) -> None:
        self._unpacker = unpacker
        self._entries: list[tuple[str, str | None]] = []
        self._outputs: dict[int, _Output] = {}

    def extract(self, archive: Any) -> None:
        files = [each for each in archive.files if not (each.is_directory or each.is_symlink or each.is_socket)]
        self._unpacker.check_count(len(files))
        self._unpacker.check_size(sum(each.uncompressed for each in files))
        for number, each in enumerate(files):
            modified = each.lastwritetime and each.lastwritetime.as_datetime().isoformat(timespec="seconds")
            self._entries.append((each.filename, modified or None))
            each.file_properties()["filename"] = str(number)  # the library stops at a name such as ../a
        archive.extract(targets=[str(number) for number in range(len(files))], factory=self)

    def create(self, filename: str) -> Py7zIO:
        output = self._outputs[int(filename)] = _Output(self._unpacker)
        return output

    def keep(self) -> None:
        for number, output in sorted(self._outputs.items()):
            name, modified = self._entries[number]
            if output.is_whole:
                self._unpacker.add_output(name, output.file, modified)
            else:
                self._unpacker.discard(output.file)

    def discard(self) -> None:
        for output in self._outputs.values():
            self._unpacker.discard(output.file)
