from games.figures import counting
from tests.games.moderation.scenes import administrator, browser_of


def page(by="day"):
    """The graphs that an administrator gets, by name, once the server has counted."""
    counting.catch_up()
    answer = browser_of(administrator()).get("/admin/figures/", {"by": by})
    return {graph.name: graph for graph in answer.context["graphs"]}


def numbers(graph):
    """The rows of its table, but for the empty ones."""
    return {start: values for start, values in graph.rows if any(values)}
