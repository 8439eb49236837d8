import gossan
from gossan.registry.bundle import Bundle
from tests.making import layered_holes


def test_a_model_is_downloaded_only_once_the_user_has_chosen(service, browser):
    model = gossan.DataMosaic(classes=2).fit(layered_holes(2))
    gossan.Registry(service.store).register(model, "m é")
    refusal = service.get("/models/m é/1/export")
    assert (refusal.status_code, refusal.json()["error"]["field"]) == (422, "with_data")

    with browser.new_context() as context:
        page = context.new_page()
        page.goto(service.link)
        page.goto(f"{service.address}/#/models")
        page.get_by_role("button", name="Export").click()
        page.get_by_text("m é/1 carries the names of its fitted holes").wait_for()
        for choice, name, holes in (
            ("Without the data", "m é-1-no-data.gossan", []),
            ("With the data", "m é-1.gossan", ["H0", "H1"]),
        ):
            with page.expect_download() as download:
                page.get_by_role("button", name=choice).click()
            assert download.value.suggested_filename == name
            assert Bundle.from_file(download.value.path()).record.groups == holes
