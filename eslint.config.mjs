import js from "@eslint/js";
import globals from "globals";

export default [
    { ignores: ["build/", "**/foothold-out/"] },
    js.configs.recommended,
    {
        rules: {
            "eqeqeq": ["error", "always", { null: "ignore" }],
            "max-len": ["error", { code: 100 }],
            "max-lines-per-function": ["error", { max: 100 }],
            "no-unused-vars": ["error", { argsIgnorePattern: "^_" }],
            "no-var": "error",
            "prefer-const": "error",
            "semi": "error",
        },
    },
    { files: ["*.mjs", "tests/**/*.mjs"], languageOptions: { globals: globals.node } },
    // tsc knows their globals better.
    { files: ["src/**/*.mjs", "examples/**/*.mjs"], rules: { "no-undef": "off" } },
    {
        // Scripts share their top-level names, which eslint cannot see from one file. tsc can.
        files: ["**/*.js"],
        rules: {
            "no-undef": "off",
            "no-unused-vars": ["error", { vars: "local", argsIgnorePattern: "^_" }],
        },
        languageOptions: { sourceType: "script" },
    },
];
