// A walk to one exact spot, which takes the same random numbers, clock and loads as in the sandbox.
/* global document, addEventListener, requestAnimationFrame, Image, SPEED */
const context = document.querySelector("canvas").getContext("2d");
const walker = { x: 0, end: Infinity, steps: "", going: false, began: false, wall: Infinity };

function loadImage(src) {
    return new Promise((arrive) => {
        const image = Object.assign(new Image(), { src, onload: () => arrive(image) });
    });
}

async function begin() {
    const { length } = await (await fetch("data.json")).json();
    const { width } = await loadImage("mark.svg");
    setTimeout(() => Object.assign(walker, { end: length + width, began: true }), 100);
}

function frame() {
    if (walker.going) walker.x = Math.min(walker.x + SPEED, walker.wall);
    walker.steps += `${Math.random()} ${performance.now()} ${Date.now()} ${walker.began} `;
    context.fillRect(0, 0, 1, 1);
    walker.steps += `${Math.random()} `;
    requestAnimationFrame(frame);
}

addEventListener("keydown", ({ code }) => {
    if (code === "Enter") begin();
    if (code === "ArrowRight") walker.going = true;
    if (code === "KeyX") walker.missing.touch();
});
addEventListener("keyup", () => (walker.going = false));
requestAnimationFrame(frame);
