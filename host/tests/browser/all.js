// Every test, in one process, so that the browser starts once. Each file also runs alone.

import "./address.test.js";
import "./boards.test.js";
import "./failures.test.js";
import "./gaps.test.js";
import "./numbers.test.js";
import "./page.test.js";
import "./pictures.test.js";
import "./plots.test.js";
import "./rules.test.js";
import "./standings.test.js";
import "./table.test.js";
import "./texts.test.js";
