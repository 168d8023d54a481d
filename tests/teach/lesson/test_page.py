"""The lesson's page, in headless Chromium and Firefox."""

import os

import pytest

from aplish.teach.lesson import chapter, page

from . import browsers
from .test_lesson import six_chapters

TITLE = "</title><script>window.hacked=1</script> & {{data}}"
MARKUP = "</script><img src=x onerror=hacked=1>`{{font}}😀"
LISTING = f"""
life←{{↑1 ⍵∨.∧3 4=+/,¯1 0 1∘.⊖¯1 0 1∘.⌽⊂⍵}}
shout←{{'{MARKUP}'≡⌽⍵}} ⍝ {MARKUP}
"""
EXAMPLES = [
    "life 5 5⍴0 0 0 0 0 0 0 1 0 0 0 0 0 1 0 0 1 1 1 0",
    f"shout '{MARKUP}'",
    "(⍳300)∘.÷⍳300",
    "⊂¨⍳4 4 4",
    "1 2+⍳3",
]
EXAMPLES += ["(⍳23)+⌽⍳23", "(⍳50)+⌽⍳50"]
EXAMPLES += ["(↓÷50 99⍴⍳9)-↓÷50 99⍴⍳7", "(⌽300⍴⎕A),300⍴⎕D"]


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lessons")
    others = [chapter(LISTING, example, dialect="dyalog") for example in EXAMPLES]
    long = [chapter("∇z←f z\n" + "z←z+1\n" * 13 + "∇", "f 1")]
    for name, content in {"six": six_chapters(), "others": others, "long": long}.items():
        (folder / f"{name}.html").write_text(page(content, TITLE), "utf-8")
    return folder


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request):
    with getattr(browsers, request.param)() as tab:
        yield tab


@pytest.fixture
def visit(browser, pages):
    def visit(name, place="", size=(1366, 768)):
        browser.visit("about:blank")
        browser.resize(*size)
        browser.visit((pages / f"{name}.html").as_uri() + place)
        browser.js("document.fonts.ready.then(() => new Promise(requestAnimationFrame))")
        return browser

    yield visit
    assert not browser.trouble


def text(tab, selector):
    return tab.js(f"document.querySelector('{selector}').textContent")


def click(tab, selector, containing=""):
    tab.click_at(
        *tab.js(f"""(() => {{
        const all = [...document.querySelectorAll('{selector}')];
        const target = all.find((each) => each.textContent.includes('{containing}'));
        target.scrollIntoView({{ block: "nearest" }});
        const box = target.getBoundingClientRect();
        return [box.x + box.width / 2, box.y + box.height / 2];
    }})()""")
    )


def place(tab):
    """The address, once the page has followed it. The counter must agree."""
    address = tab.js("new Promise((done) => setTimeout(() => done(location.hash), 50))")
    assert text(tab, "#count").split(" / ")[0] == address.split("/")[1].partition("?")[0]
    return address


def test_three_panes_move_together(visit):
    tab = visit("six", "#Class/1")
    click(tab, "#next")
    marked = [text(tab, f"#{pane} mark") for pane in ("apl", "aplish", "numpy")]
    assert marked == ["(x∘.-m)", "outer(minus)(x, m)", "x[:, None] - m"]
    tab.press("ArrowRight")
    tab.press("PageDown")
    assert (text(tab, "#apl mark b"), text(tab, "#aplish mark b")) == ("+/¨", "each(reduce(plus))")
    assert text(tab, "#numpy mark").endswith(".sum(axis=2)")
    assert text(tab, ".result figcaption span") == "shape 7 2, depth 1"
    tab.press("PageUp")
    assert (text(tab, "#apl mark b"), text(tab, "#aplish mark b")) == ("*", "**")
    tab.press("End")
    assert "def classify" in text(tab, "#values")


def test_the_place_is_kept(visit):
    tab = visit("six", "#Kmean/9")
    tab.press("PageDown")
    click(tab, "#chapters button", "Forel")
    assert place(tab) == "#Forel/1"
    tab.reload()
    assert place(tab) == "#Forel/1"
    click(tab, "#chapters button", "Kmean")
    assert place(tab) == "#Kmean/10"
    tab.js("new Promise((done) => ((onhashchange = done), history.back())).then(() => null)")
    assert place(tab) == "#Forel/1"


def test_a_wrong_address_gives_the_nearest_step(visit):
    assert place(visit("six", "#Class/x")) == "#Class/1"
    tab = visit("six", "#Class/999")
    assert (place(tab), text(tab, "#notice")) == ("#Class/9", "")


@pytest.mark.parametrize("name", ["Kmeans", "%E0%A4%A"])
def test_an_unknown_chapter_is_said_to_be_so(visit, name):
    tab = visit("six", f"#{name}/5")
    assert place(tab) == "#CKO/1"
    assert text(tab, "#notice").startswith("This page has no chapter “" + name.partition("%")[0])
    tab.press("ArrowRight")
    assert text(tab, "#notice") == ""


def test_a_hidden_pane_is_kept_in_the_address(visit):
    widths = "PANES.map((pane) => $(pane).offsetWidth)"
    tab = visit("six", "#Kmean/5")
    before = tab.js(widths)
    click(tab, "#show-aplish")
    click(tab, "#traps a", "Inside each item")
    assert place(tab) == "#Kmean/8?hide=aplish"
    tab.reload()
    assert tab.js(widths)[1] == 0
    assert tab.js(widths)[2] > 1.9 * before[2]
    tab = visit("six", "#Kmean/8?hide=aplish,numpy")
    assert tab.js(widths)[1:] == [0, 0]
    click(tab, "#show-numpy")
    assert (place(tab), text(tab, "#numpy mark")[-12:]) == ("#Kmean/8?hide=aplish", ".sum(axis=2)")


def test_a_line_is_chosen_by_keyboard(visit):
    tab = visit("six", "#Kmean/5")
    tab.js("$('show-numpy').focus()")
    for key in ["Tab", *["ArrowDown"] * 5, "ArrowUp", "Enter"]:
        tab.press(key)
    assert (place(tab), text(tab, "#apl mark")) == ("#Kmean/9", "⌊/R")


IS_ON_SCREEN = """((e) => {
    const box = e.getBoundingClientRect();
    const isSeen = (y) => e.contains(document.elementFromPoint(box.left + 9, y));
    return isSeen(box.top + 2) && isSeen(box.bottom - 2);
})"""


@pytest.mark.parametrize("size", [(1280, 720), (911, 512), (360, 740)])
def test_a_trap_shows_its_note_and_keeps_its_link_in_sight(visit, size):
    tab = visit("six", "#Kmean/1", size)
    for i in range(tab.js("chapter.traps.length")):
        tab.js(f"$('traps').children[{i}].focus()")
        tab.press("Enter")
        assert tab.js(f"[...$('notes').children].every({IS_ON_SCREEN})")
        assert size[0] < size[1] or tab.js(f"{IS_ON_SCREEN}(document.activeElement)")


def test_a_longer_listing_is_whole_where_the_step_leaves_room(visit):
    tab = visit("long", "#f/5", (1280, 720))
    assert tab.js(f"[...$('apl').children].map({IS_ON_SCREEN})") == [True] * 16


def test_a_label_says_how_the_numpy_differs(visit):
    assert text(visit("six", "#FClassV/21"), "section:has(#numpy) h2") == "NumPy: negated"
    assert text(visit("six", "#Class/7"), "section:has(#numpy) h2") == "NumPy"


def test_the_first_step_says_what_the_page_is(visit):
    tab = visit("six", "#Forel/1")
    assert "aplish is a library" in text(tab, "#about")
    assert tab.js(f"{IS_ON_SCREEN}($('about'))")


def test_a_board_is_filled_cells_in_the_room_that_is_free(visit):
    tab = visit("others", "#life/1", (1280, 720))
    tab.press("End")
    looks = tab.js("""[...document.querySelectorAll(".result .board span")].map((cell) =>
        [cell.textContent, getComputedStyle(cell).backgroundColor, cell.offsetHeight])""")
    assert len({(digit, ground) for digit, ground, _ in looks}) == 2
    assert len({ground for _, ground, _ in looks}) == 2
    assert min(height for *_, height in looks) > 28


def test_a_vector_is_folded_only_if_it_must_be_and_then_evenly(visit):
    lines = """[...document.querySelectorAll("#values .row")].map((row) =>
        Object.values(Object.groupBy(row.children, (e) => e.offsetTop)).map((a) => a.length))"""
    assert visit("others", "#Example%204/4", (1280, 720)).js(lines) == [[23]] * 3
    for lengths in visit("others", "#Example%205/4", (1280, 720)).js(lines):
        assert min(lengths) > max(lengths) / 2


def test_lines_and_traps_lead_to_their_steps(visit):
    tab = visit("six", "#Kmean/5")
    click(tab, "#apl div", "[4]")
    assert (place(tab), text(tab, "#apl mark")) == ("#Kmean/9", "⌊/R")
    click(tab, "#apl div", "[3]")
    assert (place(tab), text(tab, "#apl mark")) == ("#Kmean/22", "(x∘.-M)")  # in the next pass
    click(tab, "#traps a", "Inside each item")
    assert (place(tab), text(tab, "#notes h2")) == ("#Kmean/8", "Inside each item")


def test_the_last_step_keeps_the_focus(visit):
    tab = visit("six", "#Class/8")
    click(tab, "#next")
    tab.press("Enter")
    assert (place(tab), tab.js("document.activeElement.id")) == ("#Class/9", "next")


# What is cut off or too small. It measures boxes, and trusts none of the page's own sums.
FAULTS = """(stride, leastType, leastPlot) => chapters.flatMap((c, i) => c.steps.flatMap((_, j) => {
    if (j % stride !== 1 % stride) return [];
    go(i, j, true);
    const all = (selector) => [...document.querySelectorAll(selector)].filter((e) => e.offsetWidth);
    const isPhone = innerWidth < innerHeight;
    const screen = { left: 0, top: 0, right: innerWidth, bottom: isPhone ? 1e9 : innerHeight };
    const fits = (e, outer, slack = 2) => {
        const a = e.getBoundingClientRect();
        return [outer.getBoundingClientRect(), screen].every((b) =>
            a.left > b.left - 2 && a.right < b.right + slack &&
            a.top > b.top - 2 && a.bottom < b.bottom + 2);
    };
    const [cells, lines] = [all("#values .grid span, #values pre"), all(".current")];
    const plot = $("plot").getBoundingClientRect();
    const isSliced = (line) => {
        const [a, b] = [line, line.parentNode].map((e) => e.getBoundingClientRect());
        const crosses = (edge) => a.top < edge - 1.5 && a.bottom > edge + 1.5;
        return a.height <= b.height + 1 && (crosses(b.top) || crosses(b.bottom));
    };
    const faults = {
        sliced: all(".code div, .why, #traps a").some(isSliced),
        listing: innerHeight > 700 && all("#apl div").length <= 10 &&
            all("#apl div").some((e) => !fits(e, $("apl"))),
        python: all(".code").some((e) => e.getBoundingClientRect().bottom + scrollY > innerHeight),
        traps: all("#traps a").length > 2 && $("traps").offsetHeight < 50,
        value: all("#values span, #values pre").some((e) => !fits(e, $("values"))),
        words: innerHeight > 400 && all("#words, #key").some((e) => !fits(e, $("step"))),
        note: innerHeight > 400 && all(".note").some((e) => !fits(e, $("notes"))),
        // A blank at the end of a folded line may hang over the edge.
        line: lines.some((e) => !fits(e.querySelector("b") ?? e.children[0], e.parentNode, 14)),
        type: [...cells, ...lines].some((e) => parseInt(getComputedStyle(e).fontSize) < leastType),
        plot: plot.width && (plot.width < leastPlot || !fits($("plot"), $("figure"))),
        width: document.documentElement.scrollWidth > innerWidth,
    };
    return Object.keys(faults).filter((name) => faults[name]).map((f) => `${c.name}/${j + 1} ${f}`);
}))"""


@pytest.mark.parametrize(
    ("name", "size", "stride", "least_type", "least_plot"),
    [
        ("six", (1280, 720), 1, 15, 280),
        ("six", (1366, 768), 20, 16, 300),
        ("six", (911, 512), 20, 10, 190),  # the last, zoomed to 150%
        ("six", (683, 384), 20, 9, 140),  # and to 200%
        ("six", (360, 740), 20, 12, 240),
        ("others", (1280, 720), 1, 11, 0),
        ("others", (360, 740), 2, 8, 0),
    ],
)
def test_every_step_is_seen_whole(visit, name, size, stride, least_type, least_plot):
    if os.environ.get("HYPOTHESIS_PROFILE") == "thorough":
        stride = 1
    assert visit(name, size=size).js(f"({FAULTS})({stride}, {least_type}, {least_plot})") == []


def test_centres_and_spheres_move(visit):
    tab = visit("six", "#Forel/2")
    spheres = "[...document.querySelectorAll('circle.centre')].map((c) => c.style.transform)"
    assert tab.js(spheres) == ["translate(1px, -1px)"]
    tab.press("End")
    tab.press("ArrowLeft")
    assert tab.js(spheres)[0] == "translate(2px, -2px)"
    assert len(tab.js(spheres)) == 2


def test_users_text_stays_text(visit):
    tab = visit("others", "#shout/3")
    assert text(tab, "h1") == tab.js("document.title") == TITLE
    assert text(tab, "#apl .current").endswith(f"⍝ {MARKUP}")
    assert text(tab, "#apl mark b") == "≡"  # though the emoji before it is two units in JavaScript
    assert text(tab, ".given .text") == f"'{MARKUP}'"
    assert tab.js("[window.hacked ?? 0, document.images.length]") == [0, 0]


def test_an_empty_numpy_pane_says_why(visit):
    assert "a run that ends" in text(visit("others", "#Example%203/1"), "#numpy")


def test_the_page_brings_its_own_font(visit):
    tab = visit("others")
    assert tab.js("[...document.fonts].map((font) => font.status)") == ["loaded"]
    assert "Lesson Mono" in tab.js("getComputedStyle($('apl')).fontFamily").split(",")[0]


def luminance(colour):
    channels = [int(part) / 255 for part in colour[colour.index("(") + 1 : -1].split(",")[:3]]
    return sum(w * c**2.2 for w, c in zip((0.2126, 0.7152, 0.0722), channels, strict=True)) + 0.05


@pytest.mark.parametrize("forced", ["none", "active"])
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_active_glyph_stands_out(visit, browser, scheme, forced):
    if not isinstance(browser, browsers.Chromium):
        pytest.skip("only Chromium can be told to pretend")
    browser.page.emulate_media(color_scheme=scheme, forced_colors=forced)
    tab = visit("six", "#Class/2")
    ink, ground, paper = map(luminance, tab.js("""(() => {
        const glyph = getComputedStyle($("apl").querySelector("b"));
        const pane = getComputedStyle($("step"));
        return [glyph.color, glyph.backgroundColor, pane.backgroundColor];
    })()"""))  # fmt: skip
    browser.page.emulate_media(color_scheme="light", forced_colors="none")
    assert max(ink, ground) / min(ink, ground) > 4.5
    assert max(paper, ground) / min(paper, ground) > 3
    assert (paper < 0.2) == (scheme == "dark")
