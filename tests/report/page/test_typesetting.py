"""From a notebook's cells and outputs to the blocks of the page, without a kernel."""

import re
from html import unescape
from io import BytesIO

import nbformat
import numpy as np
import pytest
import sympy
from browsers import chromium_only, publish
from builds import write_notebook
from PIL import Image

from riskstats.report.notebooks import Notebook
from riskstats.report.page.blocks import part_of

pytest_plugins = ["browsers"]


@pytest.fixture
def part(tmp_path):
    """The part that some cells make. `outputs` has, by a code cell's source, what it shows or prints."""

    def make(*cells, outputs=None, given=None, ours=False):
        write_notebook(tmp_path / "n.ipynb", *cells)
        notebook = Notebook(tmp_path / "n.ipynb", ours)
        for cell in notebook.cells:
            shown = (outputs or {}).get(cell.source)
            if isinstance(shown, str):
                cell.outputs = [nbformat.v4.new_output("stream", name="stdout", text=shown)]
            elif shown:
                cell.outputs = [nbformat.v4.new_output("display_data", shown)]
        return part_of(notebook, notebook.cells, given or {})

    return make


def html_of(part):
    return "".join(block["html"] for block in part["blocks"][1:] if block["kind"] == "html")


def as_read(part):
    """The text, with each formula as [its signs]."""
    html = re.sub(r"(?s)<math\b.*?</math>", r"[\g<0>]", html_of(part))
    return " ".join(unescape(re.sub(r"<[^>]*>", "", html)).split())


def kinds(part):
    return [block["kind"] for block in part["blocks"][1:]]


def said(text):
    return {"text/markdown": text}


@pytest.mark.parametrize(
    ("markdown", "text"),
    [
        ("So $ p = 0.5 $.", "So [p=0.5]."),
        ("| a | b |\n|-|-|\n| $P(A|B)$ | 2 |", "a b [P(A|B)] 2"),
        ("So\n$$a\n+ b\n=\nc$$\nthen", "So [a+b=c] then"),
        ("So\r\n$$\r\n\\begin{matrix}a\\end{matrix}\r\n$$", "So [a]"),
        ("> $$a\n> + b$$", "[a+b]"),
        ("1. So\n   \\begin{align*}\n   a &= b\n   \\end{align*}", "So [a=b]"),
        ('<div class="alert">\nIf $a<b$\n</div>', "If [a<b]"),
        (r"3$\times$4 grid of $n$", "3[×]4 grid of [n]"),
        ("$a_1 * b_2$ and $c_3 * d$", "[a1\N{ASTERISK OPERATOR}b2] and [c3\N{ASTERISK OPERATOR}d]"),
        ("$2^n$ ways, or $3$", "[2n] ways, or [3]"),
        ("$,$ and $a$,$b$ and $$a$$", "[,] and [a],[b] and [a]"),
        (r"$5 and $10, or $5-$10, or \$x\$", "$5 and $10, or $5-$10, or $x$"),
        (r"$5 or \$6, if $x$ wins", "$5 or $6, if [x] wins"),
        ("It costs $5, if $x$ wins", "It costs $5, if [x] wins"),
        ("| a | b |\n|-|-|\n| $5 | $10 |", "a b $5 $10"),
        ("one $\n\nand another $", "one $ and another $"),
        ("`$HOME` and `$x$` give $x$", "$HOME and $x$ give [x]"),
        ("```sh\necho $A\n```\n$x$\n\n    $B $C", "echo $A [x] $B $C"),
        ("So\n\\begin{equation}\na = b\n\\end{equation}", "So [a=b(1)]"),
        ("\\begin{equation}a \\label{one} \\tag{A}\\end{equation}\nby $\\eqref{one}$", "[a(A)] by [(A)]"),
        (r"$$\begin{aligned}a&=b\\[4pt]c&=d\end{aligned}$$", "[a=bc=d]"),
        (r"$\text{a\&b<5\%}$", "[a&b<5%]"),
        ("a&nbsp;b &amp; c", "a b & c"),
        ('It\'s "*fair*"', "It’s “fair”"),
        ("seen\n<!-- a $secret$\n\nnote --> too", "seen too"),
        ("<!-- one $ --> $a<b$ and $c>d$", "[a<b] and [c>d]"),
        ("<0.1% and a < b > c", "<0.1% and a < b > c"),
    ],
)
def test_markdown_reads_as_in_jupyterlab(part, markdown, text):
    made = part(f"md:{markdown}")
    assert (as_read(made), made["warnings"]) == (text, [])


def test_a_command_holds_for_the_rest_of_its_chapter_only(part):
    made = part(r"md:$\newcommand{\E}[1]{\mathbb{E}({#1})}$", r"md:$\E{x}$", ours=True)
    assert as_read(made) == "[] [\N{MATHEMATICAL DOUBLE-STRUCK CAPITAL E}(x)]"
    assert "Unknown command" in part(r"md:$\E{x}$")["warnings"][0]


@pytest.mark.parametrize("formula", [r"$\nosuchmacro x$", r"$\frac{a}{$", r"$\eqref{none}$", r"$$a \tag{1}$$"])
def test_a_formula_that_cannot_be_typeset(part, formula):
    theirs = part("md:# Title", f"md:See {formula}")
    assert f'<code class="tex">{formula}</code>' in html_of(theirs)
    (warning,) = theirs["warnings"]
    assert warning.startswith("n.ipynb, cell 2 (See ") and f": {formula} cannot be typeset" in warning
    with pytest.raises(ChildProcessError, match=rf"n\.ipynb failed in cell 2 .*{re.escape(formula)} cannot"):
        part("md:# Title", f"md:See {formula}", ours=True)


def test_a_battle_does_not_break_but_code_stays_as_typed(part):
    assert "10\xa0v\xa07 and <code>10 v 7</code>" in html_of(part("md:10\nv 7 and `10 v 7`"))


@pytest.mark.parametrize(
    "markdown", ["![$x$](a%20pic.png?raw=true)", '<img src="a pic.png" alt="$x$" width="200">', "![$x$](<a pic.png>)"]
)
def test_a_picture_is_embedded_as_it_is(part, tmp_path, markdown):
    (tmp_path / "a pic.png").write_bytes(b"abc")
    html = html_of(part(f"md:{markdown}"))
    assert '<img alt="$x$" src="data:image/png;base64,YWJj"' in html and 'class="as-is"' in html
    assert ('width="200"' in html) == ("width" in markdown)


def test_an_attached_picture_is_embedded(tmp_path):
    cell = nbformat.v4.new_markdown_cell("![](attachment:a.png)", attachments={"a.png": {"image/png": "YWJj"}})
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), tmp_path / "n.ipynb")
    notebook = Notebook(tmp_path / "n.ipynb", ours=False)
    assert 'src="data:image/png;base64,YWJj"' in html_of(part_of(notebook, notebook.cells, {}))


def test_a_missing_picture_names_its_cell(part):
    with pytest.raises(ChildProcessError, match=r"n\.ipynb failed in cell 2 .*gone\.png"):
        part("md:# Title", "md:![](gone.png)")


def test_bare_addresses_are_links_but_file_names_and_code_are_not(part):
    html = html_of(part("md:See https://example.invalid/a_b. Or (www.example.invalid), plot.py, `https://a.invalid`"))
    assert re.findall(r'href="(.*?)"', html) == ["https://example.invalid/a_b", "http://www.example.invalid"]


def test_a_task_list_has_boxes(part):
    made = part("md:- [ ] roll\n- [x] count")
    assert ["checked" in box for box in re.findall(r"<input.*?>", html_of(made))] == [False, True]
    assert (as_read(made), made["warnings"]) == ("roll count", [])


def test_plain_html_passes(part):
    html = '<div align="center">a<br>b <span style="color:red">c</span><sub>2</sub></div>'
    assert html_of(part(f"md:{html}")) == html
    assert html_of(part("md:<details><b>open")) == "<details><b>open</b></details>"


@pytest.mark.parametrize(
    ("html", "gone", "warning"),
    [
        ("<script>run()</script>", "run", "<script>"),
        ('<iframe src="other.html"></iframe>', "other", "<iframe>"),
        ('<b onclick="run()">a</b>', "run", None),
        ('<a href="javascript:run()">a</a>', "<a", None),
        ('<a href="notes.txt">a</a>', "<a", "the link to notes.txt"),
        ('<input type="image" src="x.png">', "x.png", "x.png"),
        ('<img src="https://example.invalid/x.png">', "<img", "only links to the picture"),
        ('<video src="film.mp4"></video>', "film", "film.mp4"),
        ('<b style="background:url(x.png)">a</b>', "x.png", "x.png"),
        ('<b style="background:URL(x.png)">a</b>', "x.png", "x.png"),
        ('<b style="background:&#117;rl(x.png)">a</b>', "x.png", "x.png"),
        ('<svg><rect fill="url(x.svg#a)"/></svg>', "x.svg", "x.svg"),
        ('<link rel="stylesheet" href="x.css">', "x.css", "<link>"),
    ],
)
def test_nothing_runs_or_loads_and_the_build_says_so(part, html, gone, warning):
    for made in (part(f"md:{html}"), part("x", outputs={"x": {"text/html": html}})):
        assert gone not in html_of(made)
        assert [warning in each for each in made["warnings"]] == ([] if warning is None else [True])


LOADING_STYLES = [
    "b { background: url(pic.png) }",
    "b { background: URL( 'pic.png' ), url(data:,) }",
    'b { background: image-set("pic.png" 1x) }',
    "b { background: -webkit-image-set('pic.png' 1x) }",
    r"b { background: \75 rl(pic.png) }",
    r"b { background: u\rl(pic.png) }",
    "b { --mine: url(pic.png); background: var(--mine) }",
    "@media screen { b::before { content: url(pic.png) } }",
    '@import "pic.css";',
    "@import url('https://example.invalid/pic?weights=400;700');",
    "@font-face { font-family: mine; src: url(pic.woff) } b { font-family: mine }",
]


def styled(part, sheet):
    return part("x", outputs={"x": {"text/html": f"<style>{sheet} b {{ color: rgb(1, 2, 3) }}</style><b>a</b>"}})


@pytest.mark.parametrize("sheet", LOADING_STYLES)
def test_a_style_that_would_load_a_file_is_left_out_with_a_warning(part, sheet):
    made = styled(part, sheet)
    (warning,) = made["warnings"]
    assert "pic" in warning and "pic" not in html_of(made)


@chromium_only  # Firefox reports no request for a file
def test_the_page_loads_nothing_and_keeps_the_rest_of_a_style_sheet(part, visit, tmp_path):
    page = visit("about:blank")
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    for sheet in LOADING_STYLES:
        page.goto(publish(tmp_path, styled(part, sheet)))
        assert page.eval_on_selector(".output-html b", "(b) => getComputedStyle(b).color") == "rgb(1, 2, 3)", sheet
    assert {url.rpartition("/")[2] for url in asked if not url.startswith("data:")} == {"report.html"}


@pytest.mark.parametrize(
    "style", ["background: url('data:image/png;base64,YWJj')", r"content: '\25B8'; top: calc(1px)"]
)
def test_a_style_that_loads_nothing_stays(part, style):
    made = part("x", outputs={"x": {"text/html": f'<style>b {{ {style} }}</style><b style="{style}">a</b>'}})
    assert (html_of(made).count(style), made["warnings"]) == (2, [])


@pytest.mark.parametrize("name", ["int", "Vector", "mean", "filter", "my-name"])
def test_an_unknown_tag_goes_without_the_words_after_it(part, name):
    made = part(f"md:A List<{name}> of *armies*.")
    assert html_of(made).strip() == "<p>A List of <em>armies</em>.</p>"
    assert f"leaves out <{name.lower()}>" in made["warnings"][0]


def test_an_outputs_style_sheet_stays_among_the_outputs(part):
    html = '<style>td > b, #T_1 { color: red }</style><table id="T_1"><tr><td>$x$ &lt; 1</td></tr></table>'
    made = part("x", outputs={"x": {"text/html": html}})
    assert "<style>.output-html {td > b, #T_1 { color: red }}</style>" in html_of(made)
    assert 'output-html"' in html_of(made) and 'id="T_1"' in html_of(made)
    assert as_read(made).endswith("[x] < 1")


@pytest.mark.parametrize(
    ("latex", "text", "is_displayed"),
    [
        ("The *mean* is $x$ < \\(y\\)", "The *mean* is [x] < [y]", False),
        ("$a$ and $b$", "[a] and [b]", False),
        ("$\\displaystyle x$", "[x]", True),
        ("\\frac{1}{2}", "[12]", True),
        ("\\[x\\]", "[x]", True),
        ("\\begin{cases}a\\end{cases}", "[{a\N{INVISIBLE SEPARATOR}]", True),
        (sympy.Matrix([[1, 2]])._repr_latex_(), "[[12]]", True),
    ],
)
def test_latex_output(part, latex, text, is_displayed):
    made = part("x", outputs={"x": {"text/latex": latex}})
    assert (as_read(made), 'class="formula' in html_of(made)) == (text, is_displayed)


def test_other_outputs(part):
    widget = {"application/vnd.jupyter.widget-view+json": {}, "text/plain": "IntSlider()"}
    outputs = {"gif": {"image/gif": "YWJj\n"}, "widget": widget, "bar": "1%\r50%\r\x1b[1m100%\x1b[0m\nend\r\n"}
    made = part("gif", "widget", "bar", outputs=outputs)
    gif, slider, bar = made["blocks"][1::2]
    assert (gif["address"], slider["text"], bar["text"]) == (
        "data:image/gif;base64,YWJj",
        "IntSlider()",
        "100%\nend\r\n",
    )
    (warning,) = made["warnings"]
    assert "cell 2 (widget): the page cannot show application/vnd.jupyter.widget" in warning


@pytest.mark.parametrize(
    ("cells", "title", "sections"),
    [
        (["md:By me\n\n# Luck\n# More"], "Luck", ["More"]),
        (["md:*By me*", "x = 1", "md:Luck\n===", "md:## More"], "Luck", ["More"]),
        (['md:<h1 align="center">Luck</h1>'], "Luck", []),
        ([("md:# Luck", "notebook-only"), "md:text"], "n", []),
        (["md:```\n# a comment\n```\n## First\n# Second"], "n", ["First", "Second"]),
        ([], "n", []),
    ],
)
def test_the_title(part, cells, title, sections):
    made = part(*cells)
    assert [heading["html"] for heading in made["headings"]] == [title, *sections]
    assert made["blocks"][0]["html"] == f'<h2 id="your_n">{title}</h2>' and "<h2" not in html_of(made)


def test_links_lead_to_headings_anchors_and_figures(part):
    links = "[a](#Bad-days) [b](#mine) [c](06_strategy.ipynb#How-many-dice) [d](04_heatmaps.ipynb#figure-win_ratio)"
    html = html_of(part(f'md:## Bad days\n<a id="mine"></a>{links}'))
    ids = re.findall(r' id="(.*?)"', html)
    assert re.findall(r'href="#(.*?)"', html) == [*ids, "strategy-how-many-dice", "figure-win_ratio"]


def test_folds(part):
    made = part(
        ("md:A *written* finding\nand its reason", "detail"),
        ("md:More\n### Within", "detail"),
        ("computed", "detail", "hide-code"),
        "md:Between",
        ("computed", "detail", "hide-code"),
        outputs={"computed": said("### It is 3\n    or so")},
    )
    folds = [(block["summary"], block["anchor"]) for block in made["blocks"] if block["kind"] == "fold"]
    assert folds == [("A <em>written</em> finding", ""), ("It is 3", "your_n-it-is-3"), ("It is 3", "your_n-it-is-3-2")]
    insides = [re.sub(r"<.*?>|\s", "", piece) for piece in html_of(made).split("</details>")]
    assert insides == ["anditsreasonMoreWithin", "orso", "Betweenorso", ""]
    assert "<pre" not in html_of(made)


def test_placeholders(part):
    made = part(("md:Text", "live-map"), ("x", "calculator"), ("md:Text", "study-figures"))
    assert kinds(made) == ["live-map", "calculator", "study-figures"]


def page_of(part, folder, *formulas):
    made = part(*(f"md:{formula}" for formula in formulas))
    assert made["warnings"] == []
    return publish(folder, made)


def boxes(page, selector):
    """The box of each such element, in ems of its formula."""
    script = """async (selector) => {
        await document.fonts.ready;
        return [...document.querySelectorAll(selector)].map((element) => {
            const em = parseFloat(getComputedStyle(element.closest("math")).fontSize);
            const { top, bottom, height } = element.getBoundingClientRect();
            return { top: top / em, bottom: bottom / em, height: height / em };
        });
    }"""
    return page.evaluate(script, selector)


def test_brackets_are_as_tall_as_in_tex(part, visit, tmp_path):
    page = visit(page_of(part, tmp_path, r"$$\left| \bigcup_i A_i \right|$$", r"$$\Bigl\{$$"))
    left, union, right, brace = boxes(page, "mo")
    (index,) = boxes(page, "munder > mi")
    assert left == right and 2 < left["height"] < 3.5
    assert left["top"] < union["top"] < union["bottom"] < index["bottom"] < left["bottom"] + 0.5
    assert 1.5 < brace["height"] < 2


@chromium_only
def test_every_sign_is_drawn_from_the_pages_own_font(part, visit, tmp_path):
    formula = r"$$h x Z \alpha \epsilon \phi \Gamma \partial \imath \mathbb{E} \mathbf{1} \sum_n \hat p \le \text{é}$$"
    page = visit(page_of(part, tmp_path, formula))
    boxes(page, "math")
    tools = page.context.new_cdp_session(page)
    tools.send("DOM.enable")
    tools.send("CSS.enable")
    signs = {"nodeId": tools.send("DOM.getDocument")["root"]["nodeId"], "selector": "mi, mo, mn, mtext"}
    nodes = tools.send("DOM.querySelectorAll", signs)["nodeIds"]
    fonts = [font for node in nodes for font in tools.send("CSS.getPlatformFontsForNode", {"nodeId": node})["fonts"]]
    assert len(fonts) >= 15 and all(font["isCustomFont"] for font in fonts)


def test_a_long_bar_covers_all_that_stands_under_it(part, visit, tmp_path):
    page = visit(page_of(part, tmp_path, r"$$\overline{" + "a+" * 12 + "a}$$"), width=900)
    boxes(page, "math")
    picture = Image.open(BytesIO(page.locator(".formula").screenshot())).convert("L")
    is_ink = np.asarray(picture) < 200
    assert is_ink.sum(axis=1).max() > 0.98 * page.locator("mover > mrow").bounding_box()["width"]


def test_the_font_is_small_the_same_each_time_and_only_there_for_formulas(part, tmp_path, monkeypatch):
    def built(markdown, time):
        monkeypatch.setenv("SOURCE_DATE_EPOCH", time)  # which fontTools takes for the time of day
        page_of(part, tmp_path, markdown)
        return (tmp_path / "report.html").read_text("utf-8")

    plain, first, second = built("x", "0"), built("$x$", "1000000000"), built("$x$", "2000000000")
    assert first == second and "@font-face" not in plain
    assert 0 < len(first) - len(plain) < 20_000


@pytest.mark.parametrize(
    ("markdown", "warning"),
    [
        (r"So \begin{cases}a\end{cases}", r"shows \begin{cases} as text"),
        (r"By \eqref{one}", r"shows \eqref{one} as text"),
        (r"So \\(x\\)", r"shows \(x\) as text"),
        ("$$\n\na\n\n$$", "shows $$ as text"),
        (r"`$$` and `\begin{cases}`", None),
        ("If a<b and c>d, stop", "leaves out <b and c>"),
        ("If a<i or\nj>d, stop", "leaves out <i or j>"),
        ("```mermaid\ngraph LR; a --> b\n```", "mermaid diagram"),
        ("<details open>\n\n`a<b and c>d` a < b and c > d</details>", None),
        ('<span class = "a b" title="c d e">a</span> <input checked disabled>', None),
    ],
)
def test_what_cannot_be_shown_right_gets_a_warning(part, markdown, warning):
    assert [warning in each for each in part(f"md:{markdown}")["warnings"]] == ([True] if warning else [])
