"""A panel as a page's chart."""

from wordturn.report.line_chart import Chart, Panel, for_page


def chart_of(panel: Panel, x_label: str) -> Chart:
    return for_page([panel], x_label)[0]
