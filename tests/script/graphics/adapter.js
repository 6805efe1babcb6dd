// Each level tries something that engines need, and is won by walking right unless that throws.
function same(actual, expected) {
    const [got, wanted] = [JSON.stringify(actual), JSON.stringify(expected)];
    if (got !== wanted) throw new Error(`${got} is not ${wanted}`);
}

const context = (kind) => document.createElement("canvas").getContext(kind, { stencil: true });

function link(gl, vertex, fragment) {
    const program = gl.createProgram();
    for (const [type, source] of [
        [gl.VERTEX_SHADER, vertex],
        [gl.FRAGMENT_SHADER, fragment],
    ]) {
        const shader = gl.createShader(type);
        gl.shaderSource(shader, source);
        gl.compileShader(shader);
        same(gl.getShaderParameter(shader, gl.COMPILE_STATUS), true);
        gl.attachShader(program, shader);
    }
    gl.bindAttribLocation(program, 0, "tint");
    gl.linkProgram(program);
    same(gl.getProgramParameter(program, gl.LINK_STATUS), true);
    return program;
}

function active(gl, program, count, getter) {
    return Array.from({ length: gl.getProgramParameter(program, count) }, (_, i) => {
        const { name, type, size } = gl[getter](program, i);
        return [name, type, size];
    });
}

function shape(tag, attributes) {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    return element;
}

const rounded = (...numbers) => numbers.map((number) => Math.round(number * 10) / 10);

const trials = {
    contexts() {
        const [one, two] = [context("webgl"), context("webgl2")];
        same(
            [one instanceof WebGLRenderingContext, two instanceof WebGLRenderingContext],
            [true, false],
        );
        same([one.canvas.getContext("webgl") === one, one.canvas.getContext("2d")], [true, null]);
        same([one.TRIANGLES, one.TEXTURE31, one.RGBA8, two.TIMEOUT_IGNORED], [4, 34015, 32856, -1]);
        same([one.getContextAttributes().stencil, one.drawingBufferWidth], [true, 300]);
        same([one.getParameter(one.MAX_TEXTURE_IMAGE_UNITS), one.getError()], [16, 0]);
        same(
            [one.getExtension("toString"), two.getExtension("OES_vertex_array_object")],
            [null, null],
        );
        same(
            one.getExtension("WEBGL_lose_context") === one.getExtension("WEBGL_lose_context"),
            true,
        );
        same(
            [two.isVertexArray(two.createVertexArray()), two.isTexture(two.createBuffer())],
            [true, false],
        );
        same(
            [typeof one.bindVertexArray, typeof two.uniformMatrix3x2fv],
            ["undefined", "function"],
        );
    },
    shaders() {
        const gl = context("webgl2");
        const program = link(
            gl,
            `#version 300 es
            #define LAMPS 2
            #if __VERSION__ >= 300 && (defined(LAMPS) || defined NONE)
            layout(location = 1) in highp vec2 place;
            #elif 1
            in float never;
            #else
            in float norThis;
            #endif
            in vec4 tint; // uniform float remark;
            uniform mat3x2 view; uniform uint frame, flags[LAMPS * 2];
            vec2 moved(in vec2 by) { if (true) { return by; } return by; }`,
            `#ifndef GL_ES
            uniform int desktop;
            #endif
            const int PAGES = 3;
            struct Lamp { vec3 color; bool on; };
            in vec2 varied; uniform mat3x2 view; uniform Lamp lamps[1];
            uniform Globals { float time; };
            uniform lowp usampler2DArray pages[PAGES];`,
        );
        same(active(gl, program, gl.ACTIVE_ATTRIBUTES, "getActiveAttrib"), [
            ["place", gl.FLOAT_VEC2, 1],
            ["tint", gl.FLOAT_VEC4, 1],
        ]);
        same(active(gl, program, gl.ACTIVE_UNIFORMS, "getActiveUniform"), [
            ["view", gl.FLOAT_MAT3x2, 1],
            ["frame", gl.UNSIGNED_INT, 1],
            ["flags[0]", gl.UNSIGNED_INT, 4],
            ["lamps[0].color", gl.FLOAT_VEC3, 1],
            ["lamps[0].on", gl.BOOL, 1],
            ["pages[0]", gl.UNSIGNED_INT_SAMPLER_2D_ARRAY, 3],
        ]);
        same(
            ["tint", "place", "never"].map((name) => gl.getAttribLocation(program, name)),
            [0, 1, -1],
        );
        same(
            ["pages", "pages[2]", "remark"].map((name) => !gl.getUniformLocation(program, name)),
            [false, false, true],
        );
        same(gl.getUniformBlockIndex(program, "Globals"), 0);
    },
    // What engines try before they choose a format, or a way to follow the window's size.
    async probes() {
        const image = new Image();
        const avif = "\0\0\0\x0cftypavif\0\0\0\x14ispe\0\0\0\0\0\0\0\x03\0\0\0\x02";
        image.src = `data:image/avif;base64,${btoa(avif)}`;
        await image.decode();
        same([image.width, image.height], [3, 2]);
        same([window instanceof Window, document instanceof Window], [true, false]);
    },
    minified() {
        same(go, "exported");
    },
    async worker() {
        const code = "onmessage = ({ data }) => postMessage([data.push(2), typeof document])";
        const worker = new Worker(URL.createObjectURL(new Blob([code])));
        const asked = [1];
        worker.postMessage(asked);
        const { data } = await new Promise((answer) => (worker.onmessage = answer));
        same([data, asked, window.onmessage], [[2, "undefined"], [1], null]);
    },
    svg() {
        // The length, and the point that is a quarter of the way along.
        for (const [tag, attributes, expected] of [
            ["path", { d: "m10,10 30,40h-30z M0 0v-1e1-30" }, [160, 34, 42]],
            ["path", { d: "M0 0a10 10 0 0120 0" }, [31.4, 2.9, -7.1]],
            ["path", { d: "M0 0A1 1 0 1 0 20 0 L oops" }, [31.4, 2.9, 7.1]],
            ["path", { d: "M0 0Q10 20 20 0t20 0" }, [59.2, 10, 10]],
            ["path", { d: "M0 0C0 10 10 10 10 0s10-10 10 0" }, [40, 5, 7.5]],
            ["path", {}, [0, 0, 0]],
            ["circle", { cx: 5, r: 10 }, [62.8, 5, 10]],
            ["rect", { width: 20, height: 20, rx: 10 }, [62.8, 20, 10]],
            ["polygon", { points: "0,0 8,0 8,6" }, [24, 6, 0]],
        ]) {
            const element = shape(tag, attributes);
            const { x, y } = element.getPointAtLength(element.getTotalLength() / 4);
            same(rounded(element.getTotalLength(), x, y), expected);
        }
        const line = shape("line", { x1: 4, x2: 1, y2: 4 });
        same(line.getPointAtLength(99), { x: 1, y: 4 });
        same(line.getBBox(), { x: 1, y: 0, width: 3, height: 4 });
    },
};

let x = 0;
foothold.game({
    buttons: { right: "ArrowRight" },
    levels: Object.keys(trials),
    start: (level) => trials[level](),
    tick: (held) => (x += held.right),
    observe: () => ({ status: x > 20 ? "won" : "playing", player: { x, y: 0, w: 4, h: 4 } }),
});
