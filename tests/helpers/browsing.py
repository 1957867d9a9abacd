"""What the tests of the pages do in a browser."""


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()
