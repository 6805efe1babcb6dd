// Each level tries one part of the sandbox, and is won at once unless that throws.
function same(actual, expected) {
    const [got, wanted] = [JSON.stringify(actual), JSON.stringify(expected)];
    if (got !== wanted) throw new Error(`${got} is not ${wanted}`);
}

const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));

async function sizeOf(bytes) {
    const image = new Image();
    image.src = `data:image/any;base64,${btoa(bytes)}`;
    await image.decode();
    return [image.width, image.height];
}

const trials = {
    page() {
        foothold.click("#menu > button");
        same(order, ["inline", "classic", "module 2,counter main", "ready", "load", "click"]);
        same([document.title, view.width, view.clientHeight], ["Site", 320, 200]);
        same(document.querySelector("div.dark button").dataset.nextLevel, "2");
        menu.innerHTML = "<p id='score'>1 &amp; <b>2</b></p>";
        same(document.getElementById("score").textContent, "1 & 2");
        menu.insertAdjacentHTML("beforeend", "<input type=number value=2.5><i>3</i>");
        same(menu.querySelector(":nth-child(2)").valueAsNumber, 2.5);
        same(menu.querySelector("p:first-child").id, "score");
        same(document.querySelector("#menu > :last-child").textContent, "3");
        same([document.querySelector("button"), menu.classList.toggle("big")], [null, false]);
    },
    variables() {
        same([hidden, level.name, count], ["found", "cave", 2]);
        same(entered()[3], undefined); // it is still strict
        same(foothold.scope("parts/main.mjs").shared, "main");
        count = 10;
        double = (number) => -number;
        same(bumpAgain()[0], -11);
    },
    async time() {
        const seen = [];
        const date = Date.now();
        setTimeout(() => seen.push("late"), 30);
        clearTimeout(setTimeout(() => seen.push("cleared"), 5));
        setTimeout(() => Promise.resolve().then(() => seen.push("early")), 0);
        requestAnimationFrame(() => seen.push("frame"));
        await sleep(100);
        same(seen, ["early", "frame", "late"]);
        same([performance.now(), new Date() - date, new Date(0).getHours()], [100, 100, 0]);
        same(performance.timeOrigin + performance.now(), Date.now());
        const id = crypto.randomUUID();
        same([id.length, id === crypto.randomUUID()], [36, false]);
    },
    keys() {
        const seen = [];
        addEventListener("keydown", (e) => seen.push([e.code, e.key, e.keyCode, e.which]));
        document.onkeyup = (e) => seen.push(e.key);
        for (const held of [{ jump: true }, { jump: true }, { left: true }]) foothold.step(held);
        same(seen, [["Space", " ", 32, 32], " ", ["KeyA", "a", 65, 65]]);
    },
    async files() {
        same(await (await fetch("/parts/../parts/data.json")).json(), { size: 3 });
        same((await fetch("absent.json")).status, 404);
        const request = new XMLHttpRequest();
        request.open("GET", new URL("data.json", `${location.origin}/parts/`));
        request.responseType = "json";
        request.send();
        same(request.response, null);
        await new Promise((loaded) => (request.onload = loaded));
        same(request.response, { size: 3 });
        localStorage.setItem("best", 7);
        same([localStorage.best, localStorage.getItem("length")], ["7", null]);
    },
    async images() {
        same(await sizeOf("\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x01\x02\0\0\0\x03"), [258, 3]);
        same(await sizeOf("GIF89a\x02\x01\x03\0"), [258, 3]);
        same(await sizeOf("\xff\xd8\xff\xe0\0\x02\xff\xc0\0\x11\x08\0\x03\x01\x02"), [258, 3]);
        const svg = '<svg xmlns="http://www.w3.org/2000/svg" width="258" viewBox="0 0 86 1"/>';
        same(await sizeOf(svg), [258, 3]);
    },
    detection() {
        const context = view.getContext("2d");
        context.translate(3, 4);
        context.reset();
        same(context.getTransform().e, 0);
        same([typeof WebSocket, window.EventSource || "none"], ["undefined", "none"]);
        same([view.getContext("webgl"), !view.requestFullscreen], [null, true]);
    },
};

let x = 0;
foothold.game({
    buttons: { left: "KeyA", jump: "Space" },
    levels: Object.keys(trials),
    async start(level) {
        await trials[level]();
    },
    tick(held) {
        if (held.left) x--;
    },
    observe: () => ({ status: x < -9 ? "won" : "playing", player: { x, y: 0, w: 1, h: 1 } }),
});
