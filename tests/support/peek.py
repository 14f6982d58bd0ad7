"""Read a value out of the Python behind the notebook that a browser test has open."""

import ast

ASK = """async expression => {
    const kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel;
    const request = { code: "", silent: true, user_expressions: { value: expression } };
    return (await kernel.requestExecute(request).done).content.user_expressions.value;
}"""


def peek(lab, expression):
    reply = lab.page.evaluate(ASK, expression)
    assert reply["status"] == "ok", reply
    return ast.literal_eval(reply["data"]["text/plain"])


def plane(lab):
    """The centre and width of the notebook's first live view."""
    cameras = "[v.camera for v in Out.values() if hasattr(v, 'camera')]"
    return peek(lab, f"[(c.x, c.y, c.width) for c in {cameras}][0]")
