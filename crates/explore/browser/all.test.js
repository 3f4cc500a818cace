// One process, so that the tests share one browser.

import "./views.js";
import "./handling.js";
