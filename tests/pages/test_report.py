import pytest
from playwright.sync_api import expect
from sklearn.datasets import load_wine

import stilo


def test_a_collection_sorts_filters_and_opens_offline(run, page, examples, tmp_path):
    (bad := tmp_path / "bad.mid").write_text("junk")
    assert run("report", examples, bad, "-o", tmp_path / "r.html")[0] == 1
    page.goto((tmp_path / "r.html").as_uri())
    expect(page.locator(".map a")).to_have_count(4)
    expect(page.get_by_role("heading", name="Could not be read (1)")).to_be_visible()
    page.get_by_role("button", name="genre", exact=True).click()
    expect(page.locator("tbody tr").first).to_contain_text("chant")
    page.get_by_label("Filter").fill("chopin")
    expect(page.locator("tbody tr:visible")).to_have_count(1)
    page.locator("tbody a:visible").click()
    expect(page.locator(".lane text").first).to_have_text("V7")
    page.get_by_role("link", name="All pieces").click()
    expect(page.locator("tbody a:visible")).to_be_focused()


def test_one_piece_needs_no_script_and_takes_a_users_model(browser, tunes, tmp_path):
    model = stilo.train(tunes, "style", learner="naive-bayes", windows=True)
    stilo.report(tunes / "jumpy" / "jumpy0.krn", tmp_path / "r.html", model=model)
    with browser.new_context(java_script_enabled=False) as context:
        (page := context.new_page()).goto((tmp_path / "r.html").as_uri())
        assert page.locator(".answer strong:visible").all_inner_texts() == ["jumpy"]


@pytest.mark.parametrize(
    "command", ["evaluate --learner c45", "rank", "rank --correlated 0.8", "featurometre --folds 2"]
)
def test_the_laboratory_draws_its_results(run, tmp_path, command):
    load_wine(as_frame=True).frame.to_csv(data := tmp_path / "wine.csv", index=False)
    assert run(*command.split(), data, "--target", "target", "--plot", tmp_path / "p.svg")[0] == 0
    assert ("true label" if "evaluate" in command else "proline") in (tmp_path / "p.svg").read_text()


def test_things_show_themselves_in_a_notebook(examples):
    path = examples / "chopin-prelude.musicxml"
    assert "A major" in stilo.read(path)._repr_html_()
    assert "<strong>romantic</strong>" in stilo.classify(path)._repr_html_()
    assert "rather than" in stilo.explain(path)._repr_html_()
    assert "baseline of 39.9%" in stilo.evaluate(load_wine(as_frame=True).frame, "target", learner="c45")._repr_html_()
