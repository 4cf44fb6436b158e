<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <id>{{ base_url }}/feed.atom{{ search.fields | query }}</id>
  <title type="text">{{ site.name }}: {{ search.typed.q | one_line(60) or "verdicts" }}</title>
  <updated>{{ updated.isoformat() }}</updated>
  <author><name>{{ site.name }}</name></author>
  <link rel="self" href="{{ base_url }}/feed.atom{{ search.fields | query }}"/>
  <link rel="alternate" type="text/html" href="{{ base_url }}/{{ search.fields | query }}"/>
  {% for item in listed %}
  {% set entry, was, has_failed = item.entry, item.entry.overturned_from, item.audit == "failed" %}
  <entry>
    {# A new round has a new id, so that a correction reaches those who read the first. #}
    <id>{{ base_url }}/verdicts/{{ entry.query_hash }}?round={{ entry.round }}</id>
    <title type="text">{% if has_failed %}Audit failed{% elif was %}{{ "Overturned, now" if was.is_firm else "Now" }} {{ entry.answer }} (was {{ was }}){% else %}{{ entry.answer }}{% endif %}: {{ entry.claim }}</title>
    <updated>{{ entry.settled_at.isoformat() }}</updated>
    <link rel="alternate" type="text/html" href="{{ base_url }}/verdicts/{{ entry.query_hash }}"/>
    {% if has_failed %}
    <summary type="text">This site’s copy does not match the chain or its record. Do not rely on it.</summary>
    {% else %}
    <category term="{{ entry.answer }}"/>
    <summary type="text">{{ entry.answer }}{% if entry.is_ruling %}, by a person’s ruling{% elif entry.answer != 'UNVERIFIABLE' %}, with {{ entry.confidence }}% confidence{% endif %}, in round {{ entry.round }}.{% if entry.quote %} “{{ entry.quote }}”{% endif %}{% if entry.origin %} ({{ entry.origin }}){% endif %}{% if item.audit == "unavailable" %} This was not checked against the chain.{% endif %}</summary>
    {% endif %}
  </entry>
  {% endfor %}
</feed>
