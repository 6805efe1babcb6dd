let count = 0;
const shared = "counter";
const double = (number) => 2 * number;
export const bump = () => [(count = double(count + 1)), shared];
