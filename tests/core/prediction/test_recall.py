import pytest

from screenatlas.base.actions import Action
from screenatlas.engine.analyser import Analyser, Source
from screenatlas.engine.previews import Previewer
from screenatlas.parsing.parser import Parser, ParserSettings
from screenatlas.prediction.symbols import find_symbols
from support import RECIPES, app_id

pytestmark = pytest.mark.models


@pytest.fixture
def predict(recipes):
    previewer = Previewer(recipes, Analyser(recipes))
    return lambda name, action: previewer.predict(Source.of_file(RECIPES / name), action, app_id(recipes))


def page_of(name):
    return next(RECIPES.glob(f"*/{name}")).parent.name


def texts_on(picture):
    return [element.text for element in Parser(ParserSettings()).elements(picture)]


def test_a_recorded_tap_gives_what_followed(predict):
    outcome = predict("Recipe list/01.webp", Action("tap", 0.5, 0.2444)).outcome
    assert (outcome.evidence.before, outcome.evidence.after, outcome.carried) == ("01.webp", "05.webp", ())
    assert outcome.confidence > 0.6
    assert len(find_symbols(outcome.str_picture)) == len(outcome.symbols) > 3


def test_a_row_that_was_never_tapped_carries_its_title_over(predict):
    outcome = predict("Recipe list/01.webp", Action("tap", 0.5, 0.5944)).outcome
    assert page_of(outcome.evidence.after) == "Recipe details"
    texts = texts_on(outcome.screen)
    assert "Berry porridge" in texts
    assert outcome.carried[0][0] not in texts


def test_what_was_typed_is_carried_over(predict):
    outcome = predict("Search/19.webp", Action("type", text="warm noodles")).outcome
    assert "warm noodles" in texts_on(outcome.screen)


def test_with_no_evidence_it_says_so_and_leaves_no_picture(predict, tmp_path):
    predict("Recipe list/01.webp", Action("tap", 0.5, 0.2444)).save(tmp_path / "out")
    prediction = predict("Recipe list/01.webp", Action("swipe", direction="left"))
    prediction.save(tmp_path / "out")
    assert prediction.explanation.startswith("No evidence")
    assert [file.name for file in (tmp_path / "out").iterdir()] == ["prediction.json"]
