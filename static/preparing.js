// Takes away the notice that the server is still preparing, once it is not.
"use strict";

(async (notice) => {
  const isPreparing = async () => (await (await fetch(notice.dataset.health)).json()).preparing;
  do await new Promise((resolve) => setTimeout(resolve, 2000));
  while (await isPreparing().catch(() => true));
  notice.remove();
})(document.getElementById("preparing"));
