"""Orders as they come from chat clients, language models and the sites where people play."""

import itertools
import re

import pytest

from catan_diplo_env import diplomacy_v0
from catan_diplo_env.diplomacy.orders_text.parse import read_order

MARKS = (
    *("", "* ", "- ", "-", "+ ", "> ", "### ", "  - [ ] ", "- [x] ", "\\- ", "&gt; ", "#2 "),
    *(
        "1. ",
        "12) ",
        "(3) ",
        "[4] ",
        "1: ",
        "1 - ",
        "2.1 ",
        "**1.** ",
        "a) ",
        "b. ",
        "(c) ",
        "iv. ",
    ),
    *("\N{BULLET}\t", "\N{EM DASH} ", "\N{CIRCLED DIGIT ONE} ", "\N{CROSSED SWORDS}\ufe0f "),
    *("France: ", "**Order 1:** ", "Step 1: ", "1st: ", "No. 1: ", "d. ", "(b) ", "r) ", "\\item "),
)
FRAMES = (
    *("{}", "*{}*", "**{}**", "***{}***", "_{}_", "__{}__", "`{}`", "```{}```", "||{}||", "| {} |"),
    *('"{}"', "'{}'", "\u201c{}\u201d", "\u2018{}\u2019", "\u201e{}\u201c", "\u00ab {} \u00bb"),
    *("[{}]", '["{}"],', "<b>{}</b>", "[b]{}[/b]", "<order>{}</order>", "**`{}`**.", "{}!"),
    *("<{}>", "\u2039{}\u203a", "\u300e{}\u300f", "\u3010{}\u3011", "\u275d{}\u275e", "=={}=="),
    *("\\textbf{{{}}}", "$\\boxed{{{}}}$", "<span>{}</span>", "{} (void)", "{} (success)"),
)


@pytest.mark.parametrize(
    "order",
    [
        "A PAR - BUR",
        "F STP/SC H",
        "A MAR S A PAR",
        "A LON - BEL VIA",
        "F BRE B",
        "A BUR D",
        "WAIVE",
    ],
)
def test_any_list_mark_and_any_emphasis_or_quotes_leave_an_order_as_it_is(order):
    for mark, frame in itertools.product(MARKS, FRAMES):
        assert str(read_order(text := mark + frame.format(order))) == order, text


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("The army at Paris move to Burgundy.", "A PAR - BUR"),
        ("The army at Paris move to Burgundy via land. (fail)", "A PAR - BUR"),
        ("The army at London move to Belgium via convoy.", "A LON - BEL VIA"),
        ("The fleet at Brest hold. (dislodged)", "F BRE H"),
        ("The army at Marseilles support move to Burgundy from Paris.", "A MAR S PAR - BUR"),
        (
            "The fleet at Portugal support move to Spain (North Coast) from Mid-Atlantic Ocean.",
            "F POR S MAO - SPA/NC",
        ),
        ("The fleet at Spain (South Coast) support hold Portugal.", "F SPA/SC S POR"),
        ("The army at Paris support hold to Brest.", "A PAR S BRE"),
        ("The army at Paris support hold the unit in Brest.", "A PAR S BRE"),
        ("The fleet at North Sea convoy to Belgium from London.", "F NTH C LON - BEL"),
        ("The fleet at North Sea convoy an army to Belgium from London.", "F NTH C A LON - BEL"),
        ("The army at Burgundy retreat to Paris.", "A BUR R PAR"),
        ("Build a fleet at St. Petersburg (North Coast).", "F STP/NC B"),
        ("Build an army at Paris.", "A PAR B"),
        ("Destroy the unit at Paris.", "PAR D"),
        ("Wait/Postpone build.", "WAIVE"),
        ("Mar supports Par to Bur SUCCEEDS", "MAR S PAR - BUR"),
        ("Nth Convoys Lon -> Bel", "NTH C LON - BEL"),
        ("**A Paris** \N{BLACK RIGHTWARDS ARROW}\ufe0f **Burgundy**", "A PAR - BUR"),
        ("A PAR -&gt; BUR", "A PAR - BUR"),
        (r"A PAR $\rightarrow$ BUR", "A PAR - BUR"),
        ("\N{FULLWIDTH LATIN CAPITAL LETTER A} PAR \N{FULLWIDTH HYPHEN-MINUS} BUR", "A PAR - BUR"),
        ("PAR: A PAR - BUR", "A PAR - BUR"),
        ("Paris: move to Burgundy", "PAR - BUR"),
        ("Move the army from Paris to Burgundy", "A PAR - BUR"),
        ("Move from Paris into Burgundy", "PAR - BUR"),
        ("Move army to Burgundy from Paris", "A PAR - BUR"),
        ("A Paris moves from Paris to Burgundy", "A PAR - BUR"),
        ("F MAO to the north coast of Spain", "F MAO - SPA/NC"),
        ("Hold A Paris", "A PAR H"),
        ("A Paris holds in place", "A PAR H"),
        ("Retreat A Burgundy to Paris", "A BUR R PAR"),
        ("Support: A MAR S A PAR - BUR", "A MAR S A PAR - BUR"),
        ("A MAR supports the move from Paris to Burgundy", "A MAR S PAR - BUR"),
        ("A MAR supports the move of A PAR to BUR", "A MAR S A PAR - BUR"),
        ("A MAR supports Germany's A MUN's move to BUR", "A MAR S A MUN - BUR"),
        ("A MAR supports A PIE in place", "A MAR S A PIE"),
        ("F NTH convoys army from London to Belgium", "F NTH C A LON - BEL"),
        ("From - Nap", "F ROM - NAP"),
        ("A NAP support move to Apulia from Rome", "A NAP S ROM - APU"),
        ("f) PAR - BUR", "PAR - BUR"),
        ("(F) BRE [B]", "F BRE B"),
        ("A MAR [S] A PAR", "A MAR S A PAR"),
        ("B A PAR", "A PAR B"),
        ("r. A BUR - PAR", "A BUR - PAR"),
        ("<A PAR -> BUR>", "A PAR - BUR"),
        ("A MAR S A PAR ==> BUR", "A MAR S A PAR - BUR"),
        ("Do not use build order.", "WAIVE"),
    ],
)
def test_another_phrasing_means_the_clean_order(typed, clean):
    assert str(read_order(typed)) == clean


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("~~A PAR - BUR~~", "struck out"),
        ("\N{CROSS MARK} A PAR - BUR", "struck out"),
        ("d. A PAR", "not written like"),
        ("(b) A PAR", "not written like"),
        ("B. A PAR", "not written like"),
        ("France: **h.** A PAR", "not written like"),
        ("<A MAR S A PAR ->", "not written like"),
        ("No A PAR - BUR", "NO is not a place or a word"),
        ("1. A PAR - BUR 2. F BRE H", "not written like one order, but like 2"),
        ("A PAR - BUR (or PIC)", "it gives a choice"),
        ("A PAR - BUR?", "BUR? is not a place"),
        ("A PAR <- BUR", "< is not a place"),
        ("Not: A PAR - BUR", "NOT is not a place or a word"),
        ("A PAR - BUR unless attacked", "UNLESS is not a place or a word"),
        ("1. A PAR - BUR; 2. F BRE H", "not written like one order, but like 2"),
        ("F EDI - NOR", "NOR can mean North Africa (NAF) or Norway (NWY) or North Atlantic"),
        ("A MOS - Liv", "LIV can mean Livonia (LVN) or Liverpool (LVP)"),
        ("F MAR - Gulf", "GULF can mean Gulf of Bothnia (BOT) or Gulf of Lyon (LYO)"),
        ("A MAR support move to Burgundy", "does not say which unit"),
        ("F NTH convoy to Belgium", "does not say which unit"),
        ("A LON - BEL via land", "LON does not border BEL"),
        ("A PAR moves from Burgundy", "not written like"),
        ("A MAR to Burgundy from Paris", "not written like"),
        ("A MAR support hold Paris to Burgundy", "not written like"),
        ("A MAR S A PAR ->", "not written like"),
        ("Disband A PAR - BUR", "not written like"),
        ("Hold A PAR - BUR", "not written like"),
    ],
)
def test_text_that_is_ambiguous_is_refused_with_its_cause(typed, cause):
    with pytest.raises(ValueError, match=re.escape(cause)):
        read_order(typed)


@pytest.mark.parametrize(
    "text",
    [
        "Here are my orders:\n\n1. **A MOS - UKR**\n2. **F STP/SC - FIN**\n",
        "## Spring 1901\n**Russia**\n```text\nA MOS - UKR\nF STP/SC - FIN\n```\n---",
        "- A Moscow to Ukraine\r\n- F St Petersburg, south coast, to Finland",
        '[\n  "A MOS - UKR",\n  "F STP/SC - FIN"\n]',
        "A MOS -&gt; UKR; F STP/SC -&gt; FIN",
        "Russia: A MOS - UKR, and F STP/SC - FIN.",
        "1. A MOS - UKR 2. F STP/SC - FIN",
        "Russia: (a) A MOS - UKR (b) F STP/SC - FIN",
        "Step 1: A MOS - UKR Step 2: F STP/SC - FIN",
        "<ul><li>A MOS - UKR</li><li>F STP/SC - FIN</li></ul>",
        "A MOS - UKR<br>F STP/SC - FIN",
        "~~~\nA MOS - UKR\nF STP/SC - FIN\n~~~",
        "~ A MOS - UKR\n~ F STP/SC - FIN",
        "The army at Moscow move to Ukraine. (success) "
        "The fleet at St. Petersburg (South Coast) move to Finland.",
    ],
)
def test_a_whole_message_gives_its_orders(text):
    game, expected = diplomacy_v0.game(), ["A MOS - UKR", "F STP/SC - FIN"]
    pending = diplomacy_v0.game(position=game.board() | {"orders": {"RUSSIA": text}})
    assert pending.position()["orders"] == {"RUSSIA": expected}
    game.play_orders({"RUSSIA": text})
    assert [each.order for each in game.outcomes() if " - " in each.order] == expected


@pytest.mark.parametrize("line", ["If Germany takes Burgundy:", "I will attack", "~~F BRE H~~"])
def test_a_line_that_may_bear_on_the_orders_is_not_dropped(line):
    voided = diplomacy_v0.game().play_orders({"FRANCE": f"{line}\nA PAR - PIC"}, illegal="void")
    assert [each.order for each in voided] == [line]


def german_moves(text):
    game = diplomacy_v0.game()
    reasons = {each.reason for each in game.play_orders({"GERMANY": text}, illegal="void")}
    return [each.order for each in game.outcomes() if " - " in each.order], reasons


WITHDRAWN = ("A MUN - RUH", "A BER - SIL", "F KIE - DEN")
ONLY_BURGUNDY = (["A MUN - BUR"], {"it is struck out"})


@pytest.mark.parametrize(
    "strike",
    [
        *("~~{}~~", "~{}~", "<del>{}</del>", "<S>{}</S>", "[s]{}[/s]", "<!-- {} -->"),
        *("&lt;strike&gt;{}&lt;/strike&gt;", "\\sout{{\\textbf{{{}}}}}", "\u274c ~~{}~~"),
        '<span style="text-decoration: line-through">{}</span>',
    ],
)
def test_no_order_in_a_passage_that_is_struck_out_is_played(strike):
    for separator in (", ", "; ", "\n", "<br>", ". ", " 2. "):
        passage = strike.format(separator.join(WITHDRAWN))
        assert german_moves(f"{passage}\nA MUN - BUR") == ONLY_BURGUNDY, passage
        assert german_moves(f"A MUN - BUR, {passage}") == ONLY_BURGUNDY, passage


@pytest.mark.parametrize("opening", ["~~", "<del>", "\\sout{"])
def test_a_strike_that_is_not_closed_runs_to_the_end(opening):
    assert german_moves(f"A MUN - BUR\n{opening}" + "\n".join(WITHDRAWN)) == ONLY_BURGUNDY


@pytest.mark.parametrize(
    "cross", "\u274c\u274e\u2716\u2715\u2717\u2718\u2612\u00d7\u26d4\U0001f6ab"
)
def test_a_cross_strikes_out_its_line_up_to_a_tick(cross):
    assert german_moves(f"{cross} {', '.join(WITHDRAWN)}\nA MUN - BUR") == ONLY_BURGUNDY
    assert german_moves(f"{cross} A MUN - RUH, \u2705 A MUN - BUR") == ONLY_BURGUNDY
    assert german_moves(f"A MUN - RUH {cross}, A MUN - BUR") == ONLY_BURGUNDY


@pytest.mark.parametrize(
    "line", ["1. A MUN - RUH or 2. A MUN - BUR", "A MUN - RUH. Unless France objects."]
)
def test_a_line_is_not_split_unless_every_part_is_an_order(line):
    assert german_moves(line)[0] == []


@pytest.mark.parametrize("text", ["???", "42", "My orders:"])
def test_a_text_without_any_order_is_refused(text):
    with pytest.raises(ValueError, match="FRANCE cannot order"):
        diplomacy_v0.game().play_orders({"FRANCE": text})
