(function () {
    "use strict";
    // Each of these would mislead a reader that did not know where strings and patterns end.
    const decoys = [/[/{]"/, `${{ a: "}" }.a} const hidden = 1 {`, "{", 4 / 2 / 1];
    const { inner: hidden, ...others } = { inner: "found", decoys };
    order.push("classic");
    document.addEventListener("DOMContentLoaded", () => order.push("ready"));
    function enter(name) {
        const level = { name };
        return () => [level, hidden, others, this];
    }
    window.entered = enter("cave");
})();
