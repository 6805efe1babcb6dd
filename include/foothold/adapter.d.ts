/* What the adapter of a JavaScript game is written against. See docs/javascript.md.
 *
 * The adapter is a script that runs once the page has loaded, and calls foothold.game once. It may
 * read and assign the game's variables by name, even those of a closure or a module. */

declare namespace foothold {
    /** A box by its least x and y, in any unit. */
    interface Box {
        x: number;
        y: number;
        w: number;
        h: number;
    }

    /** Anything that can be compared by value. */
    type Facts = number | boolean | string | bigint | null | undefined | readonly Facts[];

    /** All that the checker is told of a state. */
    interface View {
        /** Won and dead end a run. A game that respawns reports "dead" on that tick. */
        status: "playing" | "won" | "dead";
        /** The search scales its cells with this box. */
        player: Box;
        /** If never true, it is inferred from a steady y. */
        grounded?: boolean;
        vx?: number;
        vy?: number;
        /** Facts that change what is possible: keys held, dashes left. */
        mode?: Facts;
        /** Which screen the coordinates belong to. */
        room?: number;
        /** Something of which more is never worse: a meter, health. */
        resource?: number;
        /** The player must stay inside. It includes pits, down to the kill line. */
        bounds?: Box;
        /** A hint, and a help in naming gaps. */
        goal?: Box;
        /** One of the game's own invariants that does not hold. */
        broken?: string | null | false;
        /** The game's own count of its updates, so that those in a frame can be counted. */
        ticks?: number;
    }

    /** A coin, a secret or another exit. */
    interface Target {
        /** Unique in the level, and the same in every state. */
        name: string | number;
        box: Box;
        /** One that leaves the list as the player comes to it is taken too. */
        taken?: boolean;
    }

    interface Game<Button extends string = string> {
        name?: string;
        /** Updates a second; 60 unless given. */
        tickHz?: number;
        /** Whether y grows upward. */
        yUp?: boolean;
        /** Each button's KeyboardEvent.code, such as {left: "ArrowLeft", jump: "Space"}. */
        buttons: Record<Button, string>;
        /** foothold.ini may list them instead. Without either, there is one, named "game". */
        levels?: readonly (string | number)[];
        /** Begins a level. If it returns a promise, frames run until that settles. */
        start?(level: string, seed: number): unknown;
        /** Advances by 1 / tickHz seconds. The default is foothold.step. */
        tick?(held: Record<Button, boolean>): void;
        /** Describes the state, and changes nothing. */
        observe(): View;
        /** Equal keys promise equal futures, so that a small level can be proved impossible. */
        key?(): Facts;
        /** What the level offers besides its exit. It changes nothing. */
        targets?(): readonly Target[];
        /** The part of the world that the canvas shows, if the game scrolls or scales. */
        camera?(): Box;
        /** false: searches run the game's drawing too, although it seems to change nothing. */
        skipDrawing?: boolean;
    }

    function game<Button extends string>(description: Game<Button>): void;

    /** Sends key events for the buttons that changed, and runs timers and one animation frame. */
    function step(held?: Record<string, boolean>): void;

    /** Holds a key for one step and lets it go, as on a title screen. */
    function press(code: string): void;

    /** Clicks the middle of the first element that matches a CSS selector. */
    function click(selector: string): void;

    /** The variables of one file, for a name that several declare: scope("js/main.js").level. */
    function scope(file: string): Record<string, any>;

    /**
     * The latest object that the game made with `new NAME(...)` or `new Anything.NAME(...)`, even if
     * it is in no variable: instance("Game"). Undefined until there is one.
     */
    function instance(name: string): any;

    /** False while nobody will see the canvas, so that code which only draws may be skipped. */
    const drawing: boolean;
}
