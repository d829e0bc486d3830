import re

from playwright.sync_api import expect


def test_the_results_follow_the_observations_and_the_probabilities(page):
    page.goto("/lab")
    page.get_by_label("Observations", exact=True).fill("Walk Shop Clean")
    expect(page.locator("#best-path")).to_have_text("Sunny Rainy Rainy")
    expect(page.locator("#path-probability")).to_have_text("0.01344")
    expect(page.locator("#likelihood")).to_have_text("0.033612")

    page.get_by_label("Rainy → Rainy").fill("0.6")
    expect(page.get_by_role("alert")).to_contain_text("Row “Rainy” of A sums to 0.9")
    page.keyboard.press("Tab")
    page.keyboard.type("0.4")
    expect(page.locator("#diagram")).to_contain_text("Rainy → Sunny: 0.4")
    expect(page.get_by_role("alert")).to_have_count(0)
    expect(page.get_by_label("Rainy → Sunny")).to_be_focused()


def test_states_are_added_renamed_and_removed(page):
    page.goto("/lab")
    page.get_by_role("button", name="Add a state").click()
    page.get_by_label("Name of state 3").fill("Foggy")
    page.keyboard.press("Enter")
    expect(page.locator("#diagram .state")).to_have_text(["Rainy", "Sunny", "Foggy"])
    page.locator("#remove-state-2").click()
    expect(page.locator("#diagram .state")).to_have_text(["Rainy", "Sunny"])


def test_viterbi_is_stepped_through_by_mouse(page):
    page.goto("/lab")
    page.get_by_role("button", name="Step through").click()
    expect(page.locator(".trellis-grid button")).to_have_text(["0.06", "0.24"])
    page.get_by_role("button", name="Next").click()
    page.locator("#cell-1-1").click()
    expect(page.locator("#arithmetic")).to_contain_text("Sunny at position 2")
    expect(page.locator("#arithmetic .total b")).to_have_text(["0.144", "0.1", "0.0144"])
    page.get_by_role("button", name="Backward").click()
    expect(page.locator("#cell-4-0")).to_have_text("1")


def test_viterbi_is_stepped_through_by_keyboard(page):
    page.goto("/lab")
    page.get_by_role("button", name="Step through").focus()
    for step in range(1, 8):
        page.keyboard.press("ArrowRight")
        expect(page.locator(".stepper")).to_contain_text(f"Step {step} of 10")
    expect(page.locator(".narration")).to_contain_text("back-pointer of Sunny leads to Rainy")
    expect(page.locator(".on-path")).to_have_count(2)

    page.locator("#cell-3-0").focus()
    page.keyboard.press("ArrowDown")
    expect(page.locator("#arithmetic")).to_contain_text("Sunny at position 4")
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#arithmetic")).to_contain_text("Sunny at position 3")
    expect(page.locator("#cell-2-1")).to_be_focused()


def test_learning_shows_each_iteration_and_its_model_can_be_adopted(page):
    page.goto("/lab")
    page.get_by_label("Iterations").fill("30")
    expect(page.locator("#learned h4")).to_have_text("After iteration 30")
    page.get_by_label("Iteration shown").press("ArrowLeft")
    expect(page.locator("#learned h4")).to_have_text("After iteration 29")

    page.locator("#labelled").fill("Walk/Sunny Shop/Rainy")
    expect(page.locator("#counted")).to_contain_text("0/0")
    page.locator("#use-counts-1").click()
    expect(page.get_by_label("Start in Sunny")).to_have_value("0.666667")
    page.get_by_role("button", name="Sample from the model").click()
    expect(page.locator("#labelled")).to_have_value(re.compile(r"(.+\n){9}"))


def test_a_shared_lab_works_without_javascript(page, new_page):
    page.goto("/lab?preset=grammar")
    page.get_by_role("button", name="Share").click()
    stranger = new_page(java_script_enabled=False)
    stranger.goto(page.get_by_label("Link to this result").input_value())
    expect(stranger.locator("#best-path")).to_have_text("Noun Verb Prep Det Noun")
    stranger.get_by_label("Observations", exact=True).fill("an an")
    stranger.keyboard.press("Enter")
    expect(stranger.locator("#best-path")).to_have_text("No path")
    stranger.get_by_role("button", name="Step through").click()
    expect(stranger.locator(".stepper")).to_contain_text("Step 1 of 2")


def settle(page):
    page.wait_for_function("() => !running && !waiting.length && !unsent.size")


def slow_down(page, milliseconds=300):
    network = page.context.new_cdp_session(page)
    network.send("Network.enable")
    conditions = {"latency": milliseconds, "downloadThroughput": -1, "uploadThroughput": -1}
    network.send("Network.emulateNetworkConditions", {"offline": False, **conditions})


def test_typing_and_tabbing_on_presses_no_button(page):
    page.goto("/lab")
    for field, text in [
        ("#emission-1-2", "1/10"),
        ("#states-0", "Wet"),
        ("#iterations", "21"),
        ("#observations", "Walk Shop Clean"),
    ]:
        page.locator(field).select_text()
        page.keyboard.type(text)
        page.keyboard.press("Tab")
        expect(page.locator("button:focus")).to_have_count(1)
        settle(page)
    expect(page.locator("#diagram .state")).to_have_text(["Wet", "Sunny"])
    expect(page.locator("#best-path")).to_have_text("Sunny Wet Wet")
    expect(page.locator("#learned h4")).to_have_text("After iteration 21")
    expect(page.locator("#seed")).to_have_value("1")
    expect(page.locator("#lab-link")).to_be_empty()

    page.keyboard.press("Enter")
    expect(page.get_by_label("Link to this result")).to_be_visible()
    expect(page.locator("#labelled")).to_have_value(re.compile("/Wet"))
    expect(page.get_by_label("Wet → Sunny")).to_have_value("0.3")
    page.get_by_role("button", name="Step through").press("Enter")
    expect(page.locator("#lab-link")).to_be_empty()


def test_on_a_slow_network_nothing_typed_is_lost_and_nothing_goes_stale(page):
    page.goto("/lab")
    slow_down(page)
    page.locator("#length").fill("x")
    page.locator("#sample").click()
    expect(page.get_by_role("alert")).to_contain_text("“x” is not a whole number")
    page.locator("#length").fill("5")
    page.locator("#states-1").fill("Dry")
    page.get_by_role("button", name="Step through").click()

    def type_meanwhile(route):
        if "add-symbol" in route.request.post_data:
            page.locator("#observations").fill("Clean")
        route.continue_()

    page.route("**/lab", type_meanwhile)
    page.locator("#add-symbol").click()
    expect(page.locator("[name=symbols]")).to_have_count(4)
    settle(page)
    expect(page.locator("#diagram .state")).to_have_text(["Rainy", "Dry"])
    expect(page.locator("#observations")).to_have_value("Clean")
    expect(page.locator("#best-path")).to_have_text("Rainy")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_the_model_outlives_reload_back_and_the_language_switch(page):
    page.goto("/lab")
    page.locator("#add-state").click()
    page.locator("#states-2").fill("Foggy")
    for leave in [
        page.reload,
        lambda: (page.goto("/train"), page.go_back()),
        page.get_by_role("link", name="中文").click,
    ]:
        leave()
        expect(page.locator("#diagram .state")).to_have_text(["Rainy", "Sunny", "Foggy"])
    expect(page.locator("#add-state")).to_have_text(re.compile("状态"))
    expect(page.locator("#diagram .state")).to_have_count(3)


def test_two_states_swap_names_letter_by_letter(page):
    page.goto("/lab")
    page.locator("#labelled").fill("Walk/Rainy Shop/Sunny")
    for field, name in ("#states-0", "Sunny"), ("#states-1", "Rainy"):
        page.locator(field).select_text()
        for letter in name[:-2], *name[-2:]:
            page.keyboard.type(letter)
            settle(page)
    expect(page.locator("#labelled")).to_have_value("Walk/Sunny Shop/Rainy")


def test_removing_the_last_symbol_leaves_the_focus_among_the_symbols(page):
    page.goto("/lab")
    for index in 2, 1:
        page.locator(f"#remove-symbol-{index}").press("Enter")
        expect(page.locator(f"#symbols-{index - 1}")).to_be_focused()


def test_no_likelihood_stays_under_observations_that_got_no_reply(page):
    page.goto("/lab")
    page.route("**/lab", lambda route: route.abort())
    page.locator("#observations").fill("Walk Shop Clean")
    expect(page.get_by_role("alert")).to_contain_text("did not answer")
    expect(page.locator("#likelihood")).to_be_hidden()
    page.unroute("**/lab")
    expect(page.locator("#likelihood")).to_have_text("0.033612")
    expect(page.locator("#likelihood")).to_be_visible()
