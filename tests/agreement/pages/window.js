see("timers", async () => {
    const order = [];
    setTimeout(() => order.push("later"), 20);
    for (const delay of [0, -5, "soon", 2 ** 32, Infinity])
        setTimeout(() => order.push(`${delay}`), delay);
    queueMicrotask(() => order.push("microtask"));
    await sleep(30);
    return order;
});
see("deep timers wait 4 ms", async () => {
    for (let i = 0; i < 8; i++) await sleep(0);
    const began = performance.now();
    for (let i = 0; i < 10; i++) await sleep(0);
    return performance.now() - began > 35;
});
see(
    "a channel",
    () =>
        new Promise((done) => {
            const { port1, port2 } = new MessageChannel();
            const sent = { lives: 3 };
            port2.onmessage = (event) => done(event.data);
            port1.postMessage(sent);
            sent.lives = 0;
        }),
);
see(
    "postMessage",
    () =>
        new Promise((done) => {
            onmessage = (event) => done([event.data, event.origin, event.source === window]);
            postMessage("go", "*");
        }),
);
see(
    "idle",
    () =>
        new Promise((done) =>
            requestIdleCallback((left) => done(typeof left.timeRemaining()), { timeout: 50 }),
        ),
);
see("storage", () => {
    sessionStorage.best = 7;
    sessionStorage.setItem("muted", false);
    return [
        sessionStorage.best,
        sessionStorage.muted,
        sessionStorage.length,
        sessionStorage.getItem("x"),
    ];
});
see("cookies", () => {
    for (const one of ["a=1", "b=2; samesite=lax", "c=3", "a=4", "c=; max-age=0"])
        document.cookie = one;
    return document.cookie;
});
see("history", async () => {
    history.pushState({ level: 1 }, "", "?level=1");
    history.pushState({ level: 2 }, "", "#two");
    const before = [location.search, location.hash, history.state];
    history.back();
    const { state } = await new Promise((done) => (onpopstate = done));
    return [before, state, location.hash];
});
see("a query", () => {
    const query = new URLSearchParams("?debug&level=a+b%21&level=2&sum=1=1&bad=%");
    query.set("name", "é &");
    return [
        query.get("debug"),
        query.getAll("level"),
        query.get("x"),
        [...query.keys()],
        `${query}`,
    ];
});
see("name", () => ((window.name = 5), window.name));
see("clones", () => {
    const bytes = new Uint8Array([1, 2, 3]);
    const map = new Map();
    const copy = structuredClone({ bytes, tail: bytes.subarray(1), map: map.set("self", map) });
    copy.bytes[1] = 9;
    return [copy.tail[0], bytes[1], copy.map.get("self") === copy.map];
});
see("a function is not cloned", () => structuredClone({ jump() {} }));
see("encoding", () => [...new TextEncoder().encode("é😀\ud800")]);
see("decoding", () =>
    ["utf-8", "latin1", "utf-16le"].map((label) =>
        escape(
            new TextDecoder(label).decode(new Uint8Array([239, 187, 191, 226, 130, 65, 195, 169])),
        ),
    ),
);
see("decoding a stream", () => {
    const decoder = new TextDecoder();
    return [[97, 226], [130], [172]].map((part) =>
        decoder.decode(new Uint8Array(part), { stream: true }),
    );
});
for (const base of [location.origin, `${location.origin}/a/b.js?c#d`, "https://art.invalid/a/"])
    see(`addresses at ${base}`, () =>
        ["/", ".", "..", "../../x/", "", "?q", "#h?i", "x/?q#", "é f%20g", "/x//y", "data:,a"].map(
            (typed) => {
                const { href, search, hash } = new URL(typed, base);
                return [href, search, hash].join(" ");
            },
        ),
    );
see("React's test for a frame", () =>
    [document.body, document.createElement("iframe")].map((it) => it instanceof HTMLIFrameElement),
);
