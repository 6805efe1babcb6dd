// What jQuery asks of a page as it loads, and for $(html), its selectors and $.getScript.
see("a spare document", () => {
    const spare = document.implementation.createHTMLDocument("");
    spare.body.innerHTML = "<form></form><form></form>";
    const base = Object.assign(spare.createElement("base"), { href: location.href });
    return [spare.body.childNodes.length, spare.head.appendChild(base).nodeName];
});
see("controls that are cloned", () => {
    const box = document.createDocumentFragment().appendChild(document.createElement("div"));
    const radio = box.appendChild(document.createElement("input"));
    radio.setAttribute("type", "radio");
    radio.setAttribute("checked", "checked");
    const { checked } = box.cloneNode(true).cloneNode(true).lastChild;
    box.innerHTML = "<textarea>x</textarea>";
    return [checked, box.cloneNode(true).lastChild.defaultValue];
});
see("order in the document", () => {
    const [first, second] = [document.createElement("a"), document.createElement("b")];
    const apart = first.compareDocumentPosition(second) & 1;
    document.body.append(first, second);
    const all = [document.body, first, second.appendChild(document.createElement("i"))];
    return [apart, all.map((one) => all.map((other) => one.compareDocumentPosition(other)))];
});
see("a link parses an address", () => {
    const link = Object.assign(document.createElement("a"), { href: "files/../map.json" });
    return [link.href, link.protocol, link.host, link.pathname, link.getAttribute("href")];
});
see("a script that is fetched and run", async () => {
    const request = new XMLHttpRequest();
    request.open("GET", "files/external.js?_=1", true);
    request.setRequestHeader("X-Requested-With", "XMLHttpRequest");
    await new Promise((done) => request.send(void (request.onload = done)));
    window.steps = [];
    const script = Object.assign(document.createElement("script"), { text: request.responseText });
    document.head.appendChild(script).parentNode.removeChild(script);
    return [request.status, window.steps, document.readyState];
});
for (const selector of [":has(*,:jqfake)", "p:visible", "p:eq(0)", "p:first", "*,:x", "[s!='']"])
    see(`${selector}, which is left to jQuery`, () => document.querySelector(selector));
