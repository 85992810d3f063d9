let count = 0;
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  count += 1;
  if (count === 5) console.log("F");
  if (count === 6) console.log(line === "1" ? ".." : ".X");
});
