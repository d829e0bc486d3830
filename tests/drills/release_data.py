"""Write tests/data/format-N.zip: a small data folder that every later release must open.

    python -m tests.drills.release_data

Run it when `storage.FORMAT_VERSION` rises, and keep the files of released formats.
"""

import json
import shutil
import tempfile
from pathlib import Path

from hmmweb.factory import create_app
from hmmweb.settings import Settings
from hmmweb.storage import FORMAT_VERSION
from tests.drills.kills import OWNER
from tests.web.training import cut, train


def main():
    with tempfile.TemporaryDirectory() as temporary:
        data = Path(temporary)
        client = create_app(Settings(data=data)).test_client()
        client.environ_base["HTTP_AUTHORIZATION"] = OWNER["Authorization"]
        model = train(client)
        results = [("我们学习语言", model["id"]), ("Ada Lovelace lived in London.", "en-news")]
        urls = [
            client.post("/api/results", json={"text": text, "model": name}).json["url"]
            for text, name in results
        ]
        expected = {
            "authorization": OWNER["Authorization"],
            "links": {url: client.get(f"{url}.json").json for url in urls},
            "words": cut(client, model["id"]),
        }
        (data / "expected.json").write_text(json.dumps(expected))
        (data / "secret_key").unlink()
        target = Path(__file__).parents[1] / "data" / f"format-{FORMAT_VERSION}"
        print(shutil.make_archive(str(target), "zip", data))


if __name__ == "__main__":
    main()
