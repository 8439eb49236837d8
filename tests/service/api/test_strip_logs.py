import json

from gossan.service.api.strip_logs import strip_logs_json

REPORT_OF_0_1_0 = """<div class="figure"><script type="application/json">[]</script></div>
<div class="strips"><canvas></canvas>
<script type="application/json">{"holes":["\\u003c/script\\u003e"]}</script></div>
<script>drawEverything()</script>"""


def test_the_strips_file_comes_before_the_report(tmp_path):
    (tmp_path / "report.html").write_text(REPORT_OF_0_1_0, encoding="utf-8")
    assert json.loads(strip_logs_json(tmp_path)) == {"holes": ["</script>"]}
    (tmp_path / "strips.json").write_text('{"holes": ["A"]}', encoding="utf-8")
    assert json.loads(strip_logs_json(tmp_path)) == {"holes": ["A"]}
