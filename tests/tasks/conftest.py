import pytest


@pytest.fixture
def page(browser):
    """A tab with the network off. Any console message or request for a resource fails the test."""
    context = browser.new_context(offline=True, viewport={"width": 1280, "height": 720})
    page, problems = context.new_page(), []
    page.on("console", lambda message: problems.append(message.text))
    page.on("pageerror", problems.append)
    page.on("request", lambda request: request.is_navigation_request() or problems.append(request))
    yield page
    context.close()
    assert not problems
