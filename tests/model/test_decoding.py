import codecs
import random

import pytest

from graph_explorer.model.decoding import decode, decode_served, decode_unicode
from graph_explorer.model.errors import InputError

ROWS = [
    ("Ana Muñoz,Madrid", "cp1252"),
    ("José Peña,Málaga", "cp1252"),
    ("Niccolò Bertè,Forlì", "cp1252"),
    ("Małgorzata Dąbrowska,Gdańsk", "cp1250"),
    ("Jiří Dvořák,Plzeň", "cp1250"),
    ("Иван Петров,Москва", "cp1251"),
    ("Иван Петров,Москва", "koi8-r"),
    ("株式会社青葉運輸,東京", "cp932"),
    ("上海港务有限公司,上海", "gbk"),
    ("김민수,서울", "cp949"),
    *(("Иван Muñoz", each) for each in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32")),
]


@pytest.mark.parametrize(("row", "encoding"), ROWS)
def test_a_short_file_is_read_and_a_guess_is_called_one(row, encoding):
    text = f"name,city\n{row}\n"
    decoded = decode(text.encode(encoding))
    assert (decoded.text, decoded.is_guess) == (text, not encoding.startswith("utf"))


def test_a_declaration_counts_unless_the_bytes_contradict_it():
    assert decode_served("Šarić".encode("cp1250"), "text/html; charset=windows-1250").doubt is None
    assert decode_served("Muñoz".encode(), "text/html; charset=iso-8859-1").text == "Muñoz"
    wrong = decode_served("Ana Muñoz".encode("cp1252"), "text/html; charset=utf-8")
    assert wrong.text == "Ana Muñoz" and "cp1252" in wrong.doubt


def test_one_stray_byte_spoils_only_itself():
    decoded = decode("Иван Петров ".encode() + b"\xff")
    assert decoded.text == "Иван Петров \ufffd" and "could not be decoded" in decoded.doubt


def test_binary_data_is_no_text_and_yaml_is_never_guessed():
    assert decode(random.Random(1).randbytes(2000)).encoding is None
    assert decode_unicode(codecs.BOM_UTF8 + b"a: 1", "t.yaml") == "a: 1"
    with pytest.raises(InputError, match="line 2"):
        decode_unicode("a: 1\nb: Muñoz".encode("cp1252"), "t.yaml")
