import { compile, createSSRApp, ref } from "vue/dist/vue.esm-bundler.js";
import { renderToString } from "vue/server-renderer";

const template = `
  <p v-if="opened" class="review" id="opened">{{ opened.text }}</p>
  <main v-else>
    <button @click="reload">Reload</button>
    <input v-model="draft"><output>{{ draft.length }}</output>
    <a v-for="row in rows" :key="row.id" class="review" :href="'/rows/' + row.id"
      @click.prevent="open($event, row)"><b v-if="row.isNew">New: </b>{{ row.text }}
      <i>{{ row.text }}</i></a>
  </main>`;

const app = (first) =>
  createSSRApp({
    render: compile(template),
    setup() {
      const rows = ref(first);
      const opened = ref(null);
      const reload = async () => (rows.value = await (await fetch("/rows")).json());
      const open = (event, row) => {
        history.pushState(null, "", event.currentTarget.getAttribute("href"));
        opened.value = row;
      };
      return { rows, opened, reload, open, draft: ref("") };
    },
  });

window.render = (first) => renderToString(app(first));
window.start = (first) => app(first).mount("#app");
