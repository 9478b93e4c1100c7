from graph_explorer.extract.changes.blocks import PageContent, item_places

PAGE = b"""<body class="with-sidebar"><div id="top-menu"><a href="/">Start</a></div>
<div class="layout has-sidebar"><h1>Ferry contract</h1><ol class="breadcrumb"><li>Home<li>Ferries</ol>
<p>Two boats are wanted. <span class="view-count">31</span></p><p><a href="terms.pdf?sid=9">Terms</a></p>
<div class="lot"><h2>Lot 1</h2><p>4,000 EUR</p></div><div class="lot"><h2>Lot 2</h2><p>900 EUR</p></div>
<div><h3>Did you know?</h3><p>Boats float.</p></div><p><a href="?p=1">1</a> 2 <a href="?p=3">Next</a></p>
<aside><dl><dt>Closing date<dd>4 May 2031</dl><p>Our office has moved.</p></aside></div><footer>2031</footer>"""


def test_a_page_is_compared_by_its_own_lines_and_items():
    content = PageContent(PAGE, "https://a.example/")
    assert [block.text for block in content.blocks(item_places([content]))] == [
        "Ferry contract",
        "Two boats are wanted.",
        "Terms <https://a.example/terms.pdf>",
        "Lot 1 | 4,000 EUR",
        "Lot 2 | 900 EUR",
        "4 May 2031",
    ]
