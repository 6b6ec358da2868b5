// Predicts the rows of each file of JSON that is named, whose cells are all text, with the module beside it.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

for (const path of process.argv.slice(2)) {
  const { predict } = await import(pathToFileURL(path.replace(/json$/, "mjs")));
  for (const x of JSON.parse(readFileSync(path, "utf8"))) {
    try {
      console.log(predict({ x }));
    } catch (error) {
      if (error instanceof ReferenceError) throw error;
      console.log(NaN);
    }
  }
}
