"""The page in headless Chromium, at a laptop's size. `CATAN_DIPLO_SHOTS=DIR` keeps screenshots."""

import io
import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from catan_diplo_baselines import arena
from catan_diplo_env.diplomacy.display.europe import europe
from catan_diplo_env.diplomacy.map.tables import PLACE
from catan_diplo_env.viewer import read_replays, replay_page
from support.pages import MARKUP, data_of, log_of, recorded, saved_with_messages, serving

CHROMIUM = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on the PATH")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser):
    """A tab that must log nothing, and may ask for nothing but its own address."""
    page, logged, asked = browser.new_page(viewport={"width": 1366, "height": 700}), [], set()
    page.on("console", lambda message: logged.append(message.text))
    page.on("pageerror", logged.append)
    page.on("request", lambda request: asked.add(request.url))
    yield page
    page.close()
    assert not logged
    assert len({url for url in asked if not url.startswith("blob:")}) == 1


def shoot(page, name):
    assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")
    if folder := os.environ.get("CATAN_DIPLO_SHOTS"):
        page.screenshot(path=Path(folder, f"{name}.png"))


def visit(page, url):
    page.goto(url)
    page.wait_for_selector("#layers g")


def open_page(page, tmp_path, html):
    (path := tmp_path / "page.html").write_text(html, encoding="utf-8")
    visit(page, path.as_uri())
    return data_of(html)


def frame(page):
    return int(page.input_value("#timeline"))


@pytest.mark.slow
def test_a_replay_steps_by_keys_buttons_and_autoplay(shown, page, tmp_path):
    (replay,) = recorded(shown.rules.name, tmp_path / "game")
    data = open_page(page, tmp_path, replay_page(replay))
    for number, each in enumerate(data["frames"][1:13], 1):
        page.keyboard.press("ArrowRight")
        assert frame(page) == number
        assert page.locator("#log .now").all_text_contents() == each["views"][0]["log"]
    captions = {
        each["caption"]: number for number, each in reversed(list(enumerate(data["frames"])))
    }
    for number in sorted(n for n in captions.values() if n > 12)[:8]:
        page.keyboard.press("ArrowDown")
        assert frame(page) == number
    page.click("#last")
    teams = data["frames"][-1]["views"][0]["scores"]
    assert list(map(int, page.locator("#seats b").all_text_contents())) == teams
    assert teams == replay.scores or data["teamSize"] > 1
    assert page.locator("#log li").last.text_content() == log_of(data)[-1]
    assert page.locator("#scores path").count() == 2 * len(teams)

    page.click("#scores")
    assert 0.4 < frame(page) / len(data["frames"]) < 0.6
    expect(page.locator("#mind")).to_contain_text("emotion")
    shoot(page, f"{shown.rules.name}-replay")
    page.click("#seats button >> nth=1")
    expect(page.locator("#mind")).to_contain_text(data["seats"][data["teamSize"]]["name"])
    for view in range(1, 5):
        page.keyboard.press("v")
        page.keyboard.press("ArrowLeft")
        lines = data["frames"][frame(page)]["views"][view]["log"]
        assert page.locator("#log .now").all_text_contents() == lines

    page.keyboard.press("Home")
    page.select_option("#pace", "30")
    page.keyboard.press("Space")
    expect(page.locator("#log li").nth(12)).to_be_attached()
    page.click("#autoplay")
    expect(page.locator("#autoplay")).to_have_text("Play")


@pytest.mark.slow
def test_the_page_draws_what_the_pixels_do(shown, page, tmp_path):
    (replay,) = recorded(shown.rules.name, tmp_path / "game")
    *_, game = replay.games()
    open_page(page, tmp_path, replay_page(replay))
    page.keyboard.press("End")
    pixels, picture = game.pixels(), page.locator("#picture")
    page.set_viewport_size({"width": 1920, "height": 1080})
    size = {"width": f"{pixels.shape[1]}px", "height": f"{pixels.shape[0]}px"}
    picture.evaluate("(picture, size) => Object.assign(picture.style, size)", size)
    drawn = np.array(Image.open(io.BytesIO(picture.screenshot())).convert("RGB"))
    assert (np.abs(drawn.astype(int) - pixels).max(axis=2) > 100).mean() < 0.02


@pytest.mark.slow
def test_a_policys_choices_and_value_are_shown(page, tmp_path):
    arena.play("catan", ["learned", "greedy"], 1, record=tmp_path / "game")
    (replay,) = read_replays(tmp_path / "game")
    open_page(page, tmp_path, replay_page(replay))
    page.keyboard.press("ArrowRight")
    action, chance = replay.thoughts[0].chances[0]
    expect(page.locator(".thought div").first).to_contain_text(replay.start().describe(action))
    assert page.locator(".thought progress").first.evaluate("bar => bar.value") == chance
    assert float(page.text_content(".values")) == pytest.approx(replay.thoughts[0].value, abs=0.01)


def test_names_and_messages_stay_text(page, tmp_path):
    def agent(observations, masks):
        return masks.argmax(axis=1)

    agent.__name__, path = MARKUP, tmp_path / "game"
    arena.play("catan", [agent, "greedy"], 1, options={"turn_limit": 2}, record=path)
    open_page(page, tmp_path, replay_page(path))
    expect(page.locator(".agent").first).to_have_text(MARKUP)
    assert not page.locator("img").count()

    path.write_text(json.dumps(saved_with_messages()))
    open_page(page, tmp_path, replay_page(path))
    page.keyboard.press("End")
    expect(page.locator("#log")).to_contain_text(f"FRANCE to GERMANY: {MARKUP}")
    assert page.title() == f"Saved game {MARKUP}"
    assert not page.locator("img, #log b").count()


class Person:
    """Clicks, and then waits to be asked again."""

    def __init__(self, page, server):
        self.page, self.clicks = page, 0
        visit(page, server.url)

    @property
    def question(self):
        return self.page.text_content("#controls h2")

    @property
    def log(self):
        return self.page.locator("#log li").all_text_contents()

    def buttons(self, label, row=""):
        rows = self.page.locator("#controls > div, #menu", has_text=row)
        return rows.get_by_role("button", name=label)

    def press(self, label, row=""):
        self.act(self.buttons(label, row).first.click)

    def act(self, click):
        self.clicks += 1
        assert self.clicks < 200, self.question
        with self.page.expect_response(lambda response: response.request.method == "POST"):
            click()
        self.page.wait_for_selector("#controls .main", state="attached")
        self.page.keyboard.press("End")

    def point(self, province):
        """Click on the map itself."""
        x, y = europe().names[PLACE[province]]
        to_screen = "(svg, at) => new DOMPoint(...at).matrixTransform(svg.getScreenCTM()).toJSON()"
        at = self.page.locator("#picture").evaluate(to_screen, [x, y])
        self.page.mouse.click(at["x"], at["y"])

    def muddle_on(self):
        for label in ("end the turn", "reject", "pass", "decline", " H", "comply"):
            if self.buttons(label).count() and not (label == " H" and "Order" not in self.question):
                return self.press(label)
        if self.buttons("").count():
            return self.act(self.buttons("").last.click)
        return self.act(self.page.locator("#spots > *").first.click)


@pytest.mark.slow
def test_a_person_plays_catan_to_its_end_with_trades_and_persuasion(page, tmp_path):
    budgets = {name: {"learner": 1} for name in ("embargoes", "blocks", "force_accepts")}
    path = tmp_path / "mine"
    with serving("catan", "planner", 2, record=path, points_to_win=6, **budgets) as server:
        person, done = Person(page, server), set()
        shoot(page, "catan-opening")
        while "over" not in person.question:
            if "embargo" not in done and person.buttons("embargo").count():
                person.press("embargo")
                done.add("embargo")
            elif "block" not in done and person.buttons("keep").count():
                person.press("keep")
                done.add("block")
            elif "force" not in done and person.buttons("force it").count():
                person.press("force it")
                shoot(page, "catan-force")
                for key, cards in (("ArrowDown", "sheep"), ("ArrowUp", "wheat")):
                    page.press("#controls select", key)
                    asked = person.buttons("", "Force").all_text_contents()
                    assert (len(asked), f"2 {cards}" in asked) == (14, True)
                person.press("", "Force")
                done.add("force")
            elif "counter" not in done and person.buttons("", "Counter: give").count():
                shoot(page, "catan-answer")
                for row in ("Counter: give", "Counter: ask for"):
                    person.press("", row)
                person.press("send")
                done.add("counter")
            elif person.buttons("trade with").count() and "draft" in done:
                shoot(page, "catan-choose")
                person.press("trade with")
                done.add("trade")
            elif "trade" not in done and person.buttons("", "Offer: give").count() > 1:
                shoot(page, "catan-turn")
                for row in ("Offer: give", "Offer: ask for", "Offer: give"):
                    person.act(person.buttons("", row).last.click)
                person.press("take back")
                shoot(page, "catan-draft")
                person.press("send")
                done.add("draft")
            else:
                person.muddle_on()
        assert "has won" in person.log[-1]
        with page.expect_navigation():
            person.buttons("play again").click()
        expect(page.locator("#controls h2")).to_have_text("Place a settlement.")
    log = "\n".join(log_of(data_of(replay_page(path))))
    for words in (
        "trades with",
        "counters",
        "calls on the others to embargo",
        "calls on the others to keep",
    ):
        assert f"player_0 {words}" in log
    assert ", forced" in log
    assert "trade" in done


def test_a_person_plays_diplomacy_with_press_and_support(page):
    with serving("diplomacy", "caeneus", 0, seat="FRANCE", last_year=1901) as server:
        person = Person(page, server)
        shoot(page, "diplomacy-press")
        person.act(lambda: person.point("PAR"))
        person.act(lambda: person.point("BUR"))
        person.press("GERMANY", "Ask")
        assert "FRANCE asks GERMANY to support A PAR - BUR." in person.log
        while "Press" not in person.question:
            person.muddle_on()
        assert any("to support FRANCE's A PAR - BUR" in line for line in person.log)
        person.press("ITALY", "Declare alliance")
        while "Order" not in person.question:
            person.muddle_on()

        person.act(lambda: person.point("PIC"))
        person.press("take back")
        person.act(lambda: person.point("BUR"))
        person.act(lambda: person.point("MAO"))
        for province, order in (("PAR", "A MAR S A PAR"), ("BUR", "A MAR S A PAR - BUR")):
            person.point(province)  # the last order is confirmed
            shoot(page, "diplomacy-orders")
            person.press(order)
        assert any(line.startswith("FRANCE: A PAR - BUR") for line in person.log)
        assert "A MAR S A PAR - BUR" in " ".join(person.log)

        while "Order A MAR" not in person.question:
            person.muddle_on()
        person.point("BUR")
        expect(page.locator("#menu button")).to_have_text(["A MAR - BUR", "A MAR S A BUR ..."])
        shoot(page, "diplomacy-menu")
        person.press("A MAR S A BUR")
        while "over" not in person.question:
            person.muddle_on()
        assert person.log[-1].startswith("The game ends")


def test_a_click_on_a_dislodged_unit_orders_nothing(page):
    retreats = {"FRANCE": {"A PIC": ["PAR", "BEL"]}}
    position = {"phase": "S1901R", "units": {"GERMANY": ["A PIC"]}, "retreats": retreats}
    with serving("diplomacy", "dumbbot", seat="FRANCE", position=position) as server:
        person = Person(page, server)
        page.click("#marks circle >> nth=-1")
        expect(page.locator("#menu")).to_be_hidden()
        person.point("PAR")
        person.press("A PIC R PAR")
        assert "FRANCE: A PIC R PAR." in person.log


@pytest.mark.slow
def test_a_person_rules_a_realm_by_buttons_and_marches_by_the_map(page):
    with serving("realm", "steward", seed=0) as server:
        person = Person(page, server)
        person.press("20%")
        person.press("declare war")
        assert person.question.startswith("Orders for the army in F6")
        shoot(page, "realm-army")
        person.act(page.locator("#spots > *").nth(1).click)
        assert person.question.startswith("A decree for E5")
        shoot(page, "realm-territory")
        person.press("end the turn")
        assert "Slice declares war on Dice." in person.log
        assert any("the army in F6: march north east" in line for line in person.log)
