import math
import re
from dataclasses import asdict, replace
from html import unescape

import numpy as np
import pytest

from hmmcore.hmm import HMM
from hmmweb.display import probabilities
from hmmweb.lab.presets import PRESETS

WEATHER = PRESETS["weather"].form


def fields(form=WEATHER, **changes):
    values = asdict(form) | changes
    return {name: np.ravel(value).tolist() for name, value in values.items()}


def post(client, form=WEATHER, **changes):
    return client.post("/lab", data=fields(form, **changes))


def shown(response, element_id):
    return unescape(re.search(rf'id="{element_id}">([^<]*)', response.text)[1]).strip()


def typed(response, name):
    return re.findall(rf'<input name="{name}" value="([^"]*)"', response.text)


def test_the_lab_opens_on_the_weather_model(client):
    page = client.get("/lab")
    assert typed(page, "states") == ["Rainy", "Sunny"]
    assert typed(page, "emission") == ["0.1", "0.4", "0.5", "0.6", "0.3", "0.1"]
    assert 'value="Walk Clean Shop Clean Walk"' in page.text
    assert shown(page, "best-path") == "Sunny Rainy Rainy Rainy Sunny"


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_is_solved_without_complaint(client, preset):
    page = client.get("/lab", query_string={"preset": preset})
    assert float(shown(page, "likelihood")) > float(shown(page, "path-probability")) > 0
    assert 'role="alert"' not in page.text
    assert "<polyline" in page.text


@pytest.mark.parametrize("observations", ["Walk Shop Clean", " walk，SHOP,  Clean\u3000"])
def test_the_textbook_sequence_gives_the_textbook_figures(client, observations):
    page = post(client, observations=observations)
    assert shown(page, "best-path") == "Sunny Rainy Rainy"
    assert shown(page, "path-probability") == "0.01344"
    assert shown(page, "likelihood") == "0.033612"


def test_probabilities_are_read_however_they_are_typed(client):
    page = post(client, start=["3/5", "40%"], transition=["0,7", "０．３", ".4", " 0.6 "])
    assert shown(page, "likelihood") == shown(post(client), "likelihood")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"transition": ["0.7", "0.3", "0.4", "0.5"]}, "Row “Sunny” of A sums to 0.9"),
        ({"start": ["0.6", "lots"]}, "“lots” is not a probability"),
        ({"start": ["nan", "1/0"]}, "“nan” is not a probability"),
        ({"start": ["-1", "2"]}, "“-1” is not a probability"),
        ({"states": ["Rainy", "Rainy"]}, "used twice"),
        ({"states": ["Rainy", ""]}, "cannot be a name"),
        ({"observations": "Walk Swim"}, "“Swim” is not one of Walk, Shop, Clean"),
        ({"labelled": "Walk/Rainy Shop"}, "“Shop” has no state"),
        ({"iterations": "201"}, "limit of 200"),
        ({"seed": "x"}, "not a whole number"),
    ],
)
def test_a_slip_is_named_and_the_form_is_kept(client, changes, message):
    page = post(client, **changes)
    assert page.status_code == 400
    assert message in page.text
    for name, values in changes.items():
        if isinstance(values, list):
            assert typed(page, name) == values
        else:
            assert re.search(rf'name="{name}"[^>]*(value="|>){values}["<]', page.text)


@pytest.mark.parametrize(
    ("changes", "limit"),
    [
        ({"states": [f"S{n}" for n in range(13)]}, "12 states"),
        ({"symbols": [f"O{n}" for n in range(31)]}, "30 symbols"),
        ({"observations": "Walk " * 2001}, "2,000 observations"),
        ({"unlabelled": "Walk\n" * 2001}, "2,000 observations"),
        ({"edit": "sample", "sequences": "1000", "length": "1000"}, "2,000 observations"),
    ],
)
def test_limits_are_refused_by_name(client, changes, limit):
    page = post(client, **changes)
    assert page.status_code == 413
    assert limit in page.text


def test_the_largest_lab_is_solved_without_underflow(client):
    model = HMM.random(12, 30, seed=0)
    form = replace(
        WEATHER, states=[f"S{n}" for n in range(12)], symbols=[f"O{n}" for n in range(30)]
    ).with_probabilities(model.start, model.transition, model.emission)
    observed = model.sample(2000, seed=0).observations
    text = " ".join(f"O{n}" for n in observed)
    page = post(client, form, observations=text, unlabelled=text, iterations="200")
    assert page.status_code == 200
    exponent = int(shown(page, "likelihood").partition("e")[2])
    assert exponent == math.floor(model.log_likelihood(observed) / math.log(10))
    assert len(page.data) < 400_000


@pytest.mark.parametrize("table", ["viterbi", "forward", "backward", "posterior"])
def test_impossible_observations_have_no_path(client, table):
    form = PRESETS["grammar"].form
    page = post(client, form, observations="an an arrow", go=f"{table}....0.0")
    assert (shown(page, "likelihood"), shown(page, "best-path")) == ("0", "No path")
    assert "can produce “an” at position 2" in page.text
    assert not re.search(r"\b(nan|inf)\b", page.text.lower())


def test_adding_a_state_or_a_symbol_leaves_the_answers_alone(client):
    for edit in "add-state", "add-symbol":
        page = post(client, edit=edit)
        assert len(typed(page, "emission")) > 6
        assert shown(page, "likelihood") == shown(post(client), "likelihood")


def test_removing_rescales_what_is_left(client):
    page = post(client, edit="remove-symbol 1", observations="Walk")
    assert typed(page, "emission") == ["0.166667", "0.833333", "0.857143", "0.142857"]
    page = post(client, edit="remove-state 0")
    assert typed(page, "states") == ["Sunny"]
    assert typed(page, "start") == typed(page, "transition") == ["1"]


@pytest.mark.parametrize(("add", "start"), [(0, ["1", "0"]), (1, ["0.75", "0.25"])])
def test_a_counted_model_can_be_adopted(client, add, start):
    page = post(client, labelled="Walk/Rainy Shop/Sunny\n\nClean/Rainy", edit=f"use-counts {add}")
    assert typed(page, "start") == start


def test_the_model_of_any_iteration_can_be_adopted(app, client):
    page = post(
        client, unlabelled="Walk Shop Walk", begin_with="model", iteration="2", edit="use-learned"
    )
    expected = WEATHER.model().baum_welch([[0, 1, 0]], 2).model.transition
    assert list(map(float, typed(page, "transition"))) == pytest.approx(expected.ravel(), abs=1e-6)


def test_names_are_shown_as_typed(client):
    page = post(client, states=["<b>{{7*7}}", "&amp"])
    assert shown(page, "best-path").startswith("&amp <b>{{7*7}}")
    assert "<b>{{" not in page.text


def test_a_shared_lab_opens_as_it_was_left(make_app, client):
    data = fields(observations="Walk Shop Clean", at="forward.1...0.0")
    url = client.post("/lab/share", data=data).location
    stranger = make_app().test_client()
    page = stranger.get(url)
    assert shown(page, "likelihood") == "0.033612"
    assert "Step 2 of 3" in page.text
    assert stranger.get(url + ".json").json["form"]["observations"] == "Walk Shop Clean"


def test_the_sequences_follow_a_change_of_name(client):
    names = {
        "states": ["Wet", "Sunny"],
        "symbols": ["Walk", "Buy", "Clean"],
        "earlier_states": WEATHER.states,
        "earlier_symbols": WEATHER.symbols,
    }
    data = fields(observations="Walk shop,Clean", labelled="Shop/Rainy Walk/Sunny", **names)
    form = client.get(client.post("/lab/share", data=data).location + ".json").json["form"]
    assert (form["observations"], form["labelled"]) == ("Walk Buy,Clean", "Buy/Wet Walk/Sunny")
    half_typed = client.post("/lab", data=data | {"states": ["", "Sunny"]}).text
    assert 'name="earlier_states" value="Rainy"' in half_typed
    assert "Buy/Rainy Walk/Sunny" in half_typed


def test_a_slip_in_the_sequences_to_learn_from_does_not_stop_sharing(client):
    page = client.post("/lab/share", data=fields(labelled="Walk/Foggy"), follow_redirects=True)
    assert shown(page, "best-path") == "Sunny Rainy Rainy Rainy Sunny"
    assert "“Foggy” is not one of" in page.text


def test_a_broken_lab_is_not_shared(client):
    refusal = client.post("/lab/share", data=fields(start=["1", "1"]))
    assert refusal.status_code == 400 and "π sums to 2" in refusal.text
    assert client.post("/lab").status_code == 400


@pytest.mark.parametrize(
    ("score", "text"),
    [(0, "1"), (math.log(0.01344), "0.01344"), (math.log(9.9996e-7), "1e-6"), (-2000, "2.58e-869")],
)
def test_probabilities_are_written_from_their_logarithms(score, text):
    assert probabilities.from_logarithm(score) == text
