// WebGL 1 and 2 that draw nothing. A call that returns nothing is an empty C function, so it costs
// little and writes no memory. Queries answer as a plain desktop card would before any such call.
import { contextKinds } from "./canvas.mjs";
import { document } from "./document.mjs";
import { readShader } from "./glsl.mjs";
import { approximate, watched } from "./lacks.mjs";
import { native, window } from "./native.mjs";
import { WEBGL_1, WEBGL_2, enumerate } from "./webgl_constants.mjs";

/** @typedef {import("./glsl.mjs").Variable} Variable */

const GL = { ...WEBGL_1, ...WEBGL_2 };

/** @param {string} names @param {unknown} value */
const each = (names, value) => Object.fromEntries(names.split(/\s+/).map((name) => [name, value]));

/** @param {string} pattern @param {string} parts Each takes the place of the star in turn. */
const family = (pattern, parts) => parts.replace(/\S+/g, (part) => pattern.replace("*", part));

const CALLS_1 = `activeTexture bindBuffer bindFramebuffer bindRenderbuffer bindTexture blendColor
    blendEquation blendEquationSeparate blendFunc blendFuncSeparate bufferData bufferSubData
    clearColor clearDepth clearStencil colorMask compileShader compressedTexImage2D
    compressedTexSubImage2D copyTexImage2D copyTexSubImage2D cullFace depthFunc depthMask depthRange
    disable disableVertexAttribArray enable enableVertexAttribArray finish flush
    framebufferRenderbuffer framebufferTexture2D frontFace generateMipmap hint lineWidth pixelStorei
    polygonOffset renderbufferStorage sampleCoverage scissor stencilFunc stencilFuncSeparate
    stencilMask stencilMaskSeparate stencilOp stencilOpSeparate texImage2D texParameterf
    texParameteri texSubImage2D useProgram validateProgram vertexAttribPointer viewport
    ${family("uniform*", "1f 2f 3f 4f 1i 2i 3i 4i 1fv 2fv 3fv 4fv 1iv 2iv 3iv 4iv")}
    ${family("uniformMatrix*fv", "2 3 4")}
    ${family("vertexAttrib*", "1f 2f 3f 4f 1fv 2fv 3fv 4fv")}`;
const CALLS_2 = `beginQuery beginTransformFeedback bindBufferBase bindBufferRange bindSampler
    bindTransformFeedback bindVertexArray blitFramebuffer compressedTexImage3D
    compressedTexSubImage3D copyBufferSubData copyTexSubImage3D drawBuffers endQuery
    endTransformFeedback framebufferTextureLayer invalidateFramebuffer invalidateSubFramebuffer
    pauseTransformFeedback readBuffer renderbufferStorageMultisample resumeTransformFeedback
    samplerParameterf samplerParameteri texImage3D texStorage2D texStorage3D texSubImage3D
    transformFeedbackVaryings uniformBlockBinding vertexAttribDivisor vertexAttribIPointer waitSync
    ${family("uniform*", "1ui 2ui 3ui 4ui 1uiv 2uiv 3uiv 4uiv")}
    ${family("uniformMatrix*fv", "2x3 2x4 3x2 3x4 4x2 4x3")}
    ${family("vertexAttribI4*", "i iv ui uiv")} ${family("clearBuffer*", "fi fv iv uiv")}`;

/** @type {Record<string, unknown>} What getParameter gives, by the constant's name. */
const PARAMETERS = {
    ...each(family("MAX_*_SIZE", "TEXTURE CUBE_MAP_TEXTURE RENDERBUFFER"), 8192),
    ...each("MAX_VERTEX_UNIFORM_VECTORS MAX_FRAGMENT_UNIFORM_VECTORS", 1024),
    ...each("MAX_VERTEX_UNIFORM_COMPONENTS MAX_FRAGMENT_UNIFORM_COMPONENTS", 4096),
    ...each("MAX_3D_TEXTURE_SIZE MAX_ARRAY_TEXTURE_LAYERS", 2048),
    ...each("MAX_TEXTURE_IMAGE_UNITS MAX_VERTEX_TEXTURE_IMAGE_UNITS MAX_VERTEX_ATTRIBS", 16),
    ...each("MAX_COMBINED_TEXTURE_IMAGE_UNITS MAX_UNIFORM_BUFFER_BINDINGS", 32),
    ...each("MAX_DRAW_BUFFERS MAX_COLOR_ATTACHMENTS STENCIL_BITS", 8),
    ...each(family("*_BITS", "RED GREEN BLUE ALPHA"), 8),
    ...each("MAX_SAMPLES PACK_ALIGNMENT UNPACK_ALIGNMENT", 4),
    ...each("BLEND CULL_FACE DEPTH_TEST SCISSOR_TEST STENCIL_TEST", false),
    ...each("UNPACK_FLIP_Y_WEBGL UNPACK_PREMULTIPLY_ALPHA_WEBGL", false),
    ACTIVE_TEXTURE: GL.TEXTURE0,
    ALIASED_LINE_WIDTH_RANGE: Float32Array.of(1, 1),
    ALIASED_POINT_SIZE_RANGE: Float32Array.of(1, 1023),
    COLOR_CLEAR_VALUE: new Float32Array(4),
    COMPRESSED_TEXTURE_FORMATS: new Uint32Array(),
    DEPTH_BITS: 24,
    MAX_UNIFORM_BLOCK_SIZE: 65536,
    MAX_VARYING_VECTORS: 30,
    MAX_VIEWPORT_DIMS: Int32Array.of(8192, 8192),
    UNIFORM_BUFFER_OFFSET_ALIGNMENT: 256,
    RENDERER: "WebKit WebGL",
    VENDOR: "WebKit",
};

/** @type {Record<string, () => object>} */
const EXTENSIONS = {
    EXT_color_buffer_half_float: Object,
    OES_texture_float_linear: Object,
    WEBGL_lose_context: () => each("loseContext restoreContext", native.nothing),
};
/** @type {Record<string, () => object>} What WebGL 2 has built in. */
const EXTENSIONS_1 = {
    ...each("OES_element_index_uint OES_standard_derivatives OES_texture_float", Object),
    EXT_blend_minmax: () => enumerate("0x8007 MIN_EXT MAX_EXT"),
    ANGLE_instanced_arrays: () => ({
        ...each("drawArraysInstancedANGLE drawElementsInstancedANGLE", native.paint),
        vertexAttribDivisorANGLE: native.nothing,
    }),
    OES_vertex_array_object: () => ({
        ...each("bindVertexArrayOES deleteVertexArrayOES", native.nothing),
        createVertexArrayOES: () => new window.WebGLVertexArrayObject(),
        isVertexArrayOES: Boolean,
    }),
};

class WebGLShader {
    _source = "";
    _type = 0;
}

class WebGLProgram {
    /** @type {WebGLShader[]} */
    _shaders = [];
    /** @type {Variable[]} */
    _uniforms = [];
    /** @type {Variable[]} */
    _attributes = [];
    /** @type {string[]} */
    _blocks = [];
    /** @type {Map<string, number>} */
    _locations = new Map();
}

class WebGLUniformLocation {}

/** @param {string} name */
const withoutIndex = (name) => name.replace(/\[\d+\]$/, "");

/** What both versions have. Neither inherits from the other, since engines tell them apart so. */
class Context {
    /** @type {Map<string, object>} */
    _extensions = new Map();
    _version = 1;

    /** @param {{width: number, height: number}} canvas @param {object} [attributes] */
    constructor(canvas, attributes) {
        this.canvas = canvas;
        this._attributes = {
            ...each("alpha antialias depth premultipliedAlpha", true),
            ...each("stencil preserveDrawingBuffer failIfMajorPerformanceCaveat", false),
            powerPreference: "default",
            ...attributes,
        };
    }
    get drawingBufferWidth() {
        return this.canvas.width;
    }
    get drawingBufferHeight() {
        return this.canvas.height;
    }
    getContextAttributes() {
        return { ...this._attributes };
    }
    /** @returns {Record<string, () => object>} */
    _offered() {
        return {
            ...EXTENSIONS,
            ...(this._version > 1 ? { EXT_color_buffer_float: Object } : EXTENSIONS_1),
        };
    }
    getSupportedExtensions() {
        return Object.keys(this._offered());
    }
    /** @param {string} name */
    getExtension(name) {
        if (!this._extensions.has(name) && this.getSupportedExtensions().includes(name))
            this._extensions.set(name, this._offered()[name]());
        return this._extensions.get(name) ?? null;
    }
    /** @param {number} which */
    getParameter(which) {
        if (which === GL.VERSION) return `WebGL ${this._version}.0`;
        if (which === GL.SHADING_LANGUAGE_VERSION)
            return `WebGL GLSL ES ${this._version > 1 ? "3.00" : "1.0"}`;
        if (which === GL.VIEWPORT || which === GL.SCISSOR_BOX)
            return Int32Array.of(0, 0, this.canvas.width, this.canvas.height);
        for (const name in PARAMETERS) if (GL[name] === which) return PARAMETERS[name];
        return null;
    }
    getShaderPrecisionFormat() {
        return { rangeMin: 127, rangeMax: 127, precision: 23 };
    }
    /** @param {number} type */
    createShader(type) {
        return Object.assign(new WebGLShader(), { _type: type });
    }
    /** @param {WebGLShader} shader @param {string} source */
    shaderSource(shader, source) {
        shader._source = String(source);
    }
    /** @param {WebGLShader} shader */
    getShaderSource(shader) {
        return shader._source;
    }
    /** @param {WebGLShader} shader @param {number} which */
    getShaderParameter(shader, which) {
        return which === GL.SHADER_TYPE ? shader._type : which === GL.COMPILE_STATUS;
    }
    /** @param {WebGLProgram} program @param {WebGLShader} shader */
    attachShader(program, shader) {
        program._shaders.push(shader);
    }
    /** @param {WebGLProgram} program @param {WebGLShader} shader */
    detachShader(program, shader) {
        program._shaders = program._shaders.filter((one) => one !== shader);
    }
    /** @param {WebGLProgram} program */
    getAttachedShaders(program) {
        return [...program._shaders];
    }
    /** @param {WebGLProgram} program @param {number} location @param {string} name */
    bindAttribLocation(program, location, name) {
        program._locations.set(name, location);
    }
    /** @param {WebGLProgram} program */
    linkProgram(program) {
        const read = program._shaders.map((one) =>
            readShader(one._source, one._type === GL.VERTEX_SHADER),
        );
        const uniforms = read.flatMap((one) => one.uniforms);
        program._uniforms = [...new Map(uniforms.map((one) => [one.name, one])).values()];
        program._attributes = read.flatMap((one) => one.attributes);
        program._blocks = [...new Set(read.flatMap((one) => one.blocks))];
        let next = 0;
        for (const { name } of program._attributes) {
            while ([...program._locations.values()].includes(next)) next++;
            if (!program._locations.has(name)) program._locations.set(name, next);
        }
    }
    /** @param {WebGLProgram} program @param {number} which */
    getProgramParameter(program, which) {
        if (which === GL.ACTIVE_UNIFORMS) return program._uniforms.length;
        if (which === GL.ACTIVE_ATTRIBUTES) return program._attributes.length;
        if (which === GL.ACTIVE_UNIFORM_BLOCKS) return program._blocks.length;
        if (which === GL.ATTACHED_SHADERS) return program._shaders.length;
        return which === GL.LINK_STATUS || which === GL.VALIDATE_STATUS;
    }
    /** @param {WebGLProgram} program @param {number} index */
    getActiveUniform(program, index) {
        return program._uniforms[index] ?? null;
    }
    /** @param {WebGLProgram} program @param {number} index */
    getActiveAttrib(program, index) {
        return program._attributes[index] ?? null;
    }
    /** @param {WebGLProgram} program @param {string} name */
    getAttribLocation(program, name) {
        return program._locations.get(name) ?? -1;
    }
    /** @param {WebGLProgram} program @param {string} name */
    getUniformLocation(program, name) {
        const bare = withoutIndex(name);
        const known = program._uniforms.some(
            (one) => one.name === bare || one.name === `${bare}[0]`,
        );
        return known ? new WebGLUniformLocation() : null;
    }
    readPixels() {
        approximate("WebGL draws nothing, so what the game read back from it was blank");
    }
}

/**
 * The calls that make, test and delete objects of some kinds.
 * @param {string} kinds
 */
function objectCalls(kinds) {
    /** @type {Record<string, Function>} */
    const calls = {};
    for (const kind of kinds.split(" ")) {
        const name = `WebGL${kind.replace("Array", "ArrayObject")}`;
        const Made = (window[name] ??= { [name]: class {} }[name]);
        if (kind !== "Shader")
            calls[kind === "Sync" ? "fenceSync" : `create${kind}`] = () => new Made();
        calls[`is${kind}`] = (/** @type {unknown} */ object) => object instanceof Made;
        calls[`delete${kind}`] = native.nothing;
    }
    return calls;
}

Object.assign(window, { WebGLShader, WebGLProgram, WebGLUniformLocation });
Object.assign(Context.prototype, WEBGL_1, {
    ...each(CALLS_1, native.nothing),
    ...each("clear drawArrays drawElements", native.paint),
    ...each("getShaderInfoLog getProgramInfoLog", () => ""),
    ...each("isContextLost isEnabled", () => false),
    ...objectCalls("Buffer Framebuffer Program Renderbuffer Shader Texture"),
    getError: () => GL.NO_ERROR,
    checkFramebufferStatus: () => GL.FRAMEBUFFER_COMPLETE,
    getFramebufferAttachmentParameter: () => null, // nothing is ever attached
});
watched(Context.prototype, "WebGLRenderingContext");

/** Engines also make contexts only to see what there is, but never put those in the page. */
export const showsWebgl = () =>
    [...document.querySelectorAll("canvas")].some((canvas) => canvas._context instanceof Context);

class WebGLRenderingContext extends Context {}

class WebGL2RenderingContext extends Context {
    _version = 2;

    /** @param {WebGLProgram} program @param {string} name */
    getUniformBlockIndex(program, name) {
        return program._blocks.indexOf(name) >>> 0;
    }
    /** @param {WebGLProgram} program @param {number} index */
    getActiveUniformBlockName(program, index) {
        return program._blocks[index] ?? null;
    }
    getBufferSubData() {
        this.readPixels();
    }
}
Object.assign(WebGL2RenderingContext.prototype, WEBGL_2, {
    ...each(CALLS_2, native.nothing),
    ...each("drawArraysInstanced drawElementsInstanced drawRangeElements", native.paint),
    ...objectCalls("Query Sampler Sync TransformFeedback VertexArray"),
    clientWaitSync: () => GL.ALREADY_SIGNALED,
    getSyncParameter: () => GL.SIGNALED,
    getInternalformatParameter: () => Int32Array.of(4),
});

Object.assign(window, {
    WebGLRenderingContext: Object.assign(WebGLRenderingContext, WEBGL_1),
    WebGL2RenderingContext: Object.assign(WebGL2RenderingContext, GL),
});
Object.assign(contextKinds, {
    webgl: WebGLRenderingContext,
    "experimental-webgl": WebGLRenderingContext,
    webgl2: WebGL2RenderingContext,
});
