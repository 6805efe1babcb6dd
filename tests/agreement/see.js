// What the pages use to log what they see.
{
    const looks = [];

    /** Logs what `look` returns, resolves to or throws. Looks take turns, once the page loads. */
    window.see = (name, look) => looks.push([name, look]);

    window.sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));

    /** `user.press(code)` and `user.click(selector)` are given by whoever runs this. */
    window.seeAll = async (user) => {
        for (const [name, look] of looks) {
            try {
                console.log(`> ${name}: ${JSON.stringify(await look(user))}`);
            } catch (error) {
                console.log(`> ${name}: throws ${error.name}`);
            }
        }
        console.log("> END");
    };
}
