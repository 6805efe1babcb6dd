return {
    speed = 3,
    dash = {frames = 60
        / 5},
}
