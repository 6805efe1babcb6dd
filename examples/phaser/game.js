// Burrow: fetch the key, then go to the door. Each level is a Tiled map in maps/.
"use strict";

const LEVELS = ["brook", "loft"];
const GRAVITY = 900;
const RUN_SPEED = 130;
const JUMP_SPEED = 330;
const TILES = { grass: 1, earth: 2, thorns: 3 };

class Level extends Phaser.Scene {
    /** @param {string} name That of the scene, and of its map. */
    constructor(name) {
        super(name);
        this.name = name;
    }

    preload() {
        this.load.image("tiles", "maps/tiles.png");
        this.load.tilemapTiledJSON(this.name, `maps/${this.name}.tmj`);
    }

    create() {
        const map = this.make.tilemap({ key: this.name });
        const tiles = need(map.addTilesetImage("tiles"), "tileset");
        const ground = need(map.createLayer("ground", tiles), "ground");
        ground.setCollision([TILES.grass, TILES.earth]);
        ground.setTileIndexCallback(TILES.thorns, () => this.end("dead"), this);

        const door = this.place(map, "door", 14, 22, 0x5a3a8c);
        const key = this.place(map, "key", 8, 8, 0xf0c840);
        const hero = this.place(map, "start", 12, 14, 0xf4f0e8);
        this.physics.add.existing(door, true);
        this.physics.add.existing(key, true);
        this.physics.add.existing(hero);
        this.hero = /** @type {Phaser.Physics.Arcade.Body} */ (hero.body);
        this.hero.setCollideWorldBounds(true);
        this.hasKey = false;
        /** @type {"playing" | "won" | "dead"} */
        this.phase = "playing";

        // The world has walls at its sides, and is open above and below.
        this.physics.world.setBounds(0, 0, map.widthInPixels, map.heightInPixels);
        this.physics.world.setBoundsCollision(true, true, false, false);
        this.physics.add.collider(hero, ground);
        this.physics.add.overlap(hero, key, () => {
            this.hasKey = true;
            key.destroy();
        });
        this.physics.add.overlap(hero, door, () => this.hasKey && this.end("won"));
        this.cameras.main.setBounds(0, 0, map.widthInPixels, map.heightInPixels).startFollow(hero);
        this.keys = this.input.keyboard?.createCursorKeys();
    }

    update() {
        const { hero, keys } = this;
        if (!hero || !keys || this.phase !== "playing") return;
        hero.setVelocityX(RUN_SPEED * (Number(keys.right.isDown) - Number(keys.left.isDown)));
        if (keys.space.isDown && hero.blocked.down) hero.setVelocityY(-JUMP_SPEED);
        if (hero.top > this.physics.world.bounds.bottom) this.end("dead");
    }

    /**
     * Stands a rectangle on the map's point of that name.
     * @param {Phaser.Tilemaps.Tilemap} map @param {string} name
     * @param {number} width @param {number} height @param {number} color
     */
    place(map, name, width, height, color) {
        const point = map.getObjectLayer("things")?.objects.find((each) => each.name === name);
        const { x = 0, y = 0 } = need(point, name);
        return this.add.rectangle(x, y - height / 2, width, height, color);
    }

    /** @param {"won" | "dead"} phase */
    end(phase) {
        if (this.phase !== "playing") return;
        this.phase = phase;
        this.physics.pause();
        const next = LEVELS[(LEVELS.indexOf(this.name) + Number(phase === "won")) % LEVELS.length];
        this.time.delayedCall(500, () => this.scene.start(next));
    }
}

/**
 * @template T
 * @param {T | null | undefined} part @param {string} name
 * @returns {T}
 */
function need(part, name) {
    if (!part) throw new Error(`the map has no ${name}`);
    return part;
}

const game = new Phaser.Game({
    type: Phaser.AUTO,
    width: 320,
    height: 160,
    zoom: 3,
    pixelArt: true,
    backgroundColor: "#24304a",
    physics: { default: "arcade", arcade: { gravity: { x: 0, y: GRAVITY } } },
    scene: LEVELS.map((name) => new Level(name)),
});
