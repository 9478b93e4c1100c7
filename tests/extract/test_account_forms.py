import pytest

from tests.extract.test_walls import case, kinds

PASSWORD = "<input type=password name=password>"
KNOWN = "<input name=n value='Ana Ruiz'><input type=email name=e value=ana@club.example>"


@pytest.mark.parametrize(
    ("form", "kind"),
    [
        (f"<input name=email>{PASSWORD}<button>Update Profile</button>", None),
        (f"{PASSWORD}<input type=submit value='Änderungen speichern'>", None),
        (f"{KNOWN}{PASSWORD}<button>Tallenna</button>", None),
        ("<input name=email><input type=password name=new_password><button>OK</button>", None),
        ("<input name=u autocomplete=username value=ana><button>Save</button>", None),
        (f"<input name=u value=ana>{PASSWORD}<button>OK</button>", "login"),
        (f"{KNOWN}{PASSWORD}<button>Log in</button><button>Change language</button>", "login"),
        (f"<input name=a><input name=b><input name=c>{PASSWORD}<button>Join</button>", "login"),
    ],
)
def test_a_form_that_edits_an_account_is_no_login_wall(form, kind):
    assert kinds(case(f"<h1>Members</h1><p>Welcome.</p><form method=post>{form}</form>")) == {kind}
