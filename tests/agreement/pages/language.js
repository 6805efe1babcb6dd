const descend = (left) => (left ? descend(left - 1) + 1 : 0);
see("deep recursion", () => descend(8000));
see("an overflow", () => {
    try {
        return descend(100000);
    } catch (error) {
        return [error.name, error instanceof RangeError, error.constructor === RangeError];
    }
});
const comparators = {
    sound: (a, b) => a.z - b.z,
    boolean: (a, b) => a.z > b.z,
    "never equal": (a, b) => (a.z > b.z ? 1 : -1),
    "never less": (a, b) => (a.z < b.z ? 1 : 0),
};
for (const [name, compare] of Object.entries(comparators))
    see(`sorting, ${name}`, () =>
        [2, 9, 70].map((length) =>
            Array.from({ length }, (_, id) => ({ id, z: (id * id * 7 + 3) % 11 }))
                .sort(compare)
                .map((one) => one.id)
                .join(),
        ),
    );
see("sorting gaps", () =>
    [3, undefined, 1]
        .concat(new Array(1), 2)
        .sort((a, b) => a - b)
        .map(String),
);
const words = ["b", "B", "a10", "a9", "É", "e", "f", "_x", "-x", "1", "a b", "ab"];
see("words", () => [...words].sort((a, b) => a.localeCompare(b)));
see("words with numbers", () => words.toSorted(new Intl.Collator("en", { numeric: true }).compare));
see("numbers", () => [1234567.8915, -0.5, 12, NaN].map((one) => one.toLocaleString("en-US")));
see("a score", () => new Intl.NumberFormat("en", { minimumFractionDigits: 2 }).format(1e4));
see("old matches", () => /(\d+)x(\d+)/.test("size 32x16") && [RegExp.$1, RegExp.$2, RegExp.$3]);
see("dates", () => [new Date().constructor === Date, new Date(0) instanceof Date]);
see("fromAsync", () => Array.fromAsync([Promise.resolve(1), 2], (one) => one * 2));
see("nothing added is enumerable", () => {
    const names = [];
    for (const value of [[], "", 1, Error]) for (const name in value) names.push(name);
    return names.filter((name) => name !== "stackTraceLimit");
});
